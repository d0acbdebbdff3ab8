package prfruntime.layer;

/**
 * What the layers that record paths share. Of a path they keep only the segments that the application spells
 * itself. Any other may be a secret, and would make every path distinct.
 */
public final class Paths {
    /** Knows the words that the application spells. */
    public interface Vocabulary {
        /** {@code receiver} is the object whose method is traced, or null. */
        boolean spells(String word, Object receiver);
    }

    public static final Vocabulary OF_APPLICATION = new PathWords();
    public static final String MASK = "{id}";
    public static final int LONGEST = 200;

    private Paths() {}

    public static String shorten(String path) {
        return path.length() > LONGEST ? path.substring(0, LONGEST).concat("...") : path;
    }

    /** {@code list} has a space before and after each of its words. */
    public static boolean isAmong(String list, String word) {
        return word.indexOf(' ') < 0 && list.contains(" " + word + " ");
    }
}
