package prfruntime.layer;

import java.util.concurrent.ConcurrentHashMap;
import prfruntime.contract.PointKey;
import prfruntime.util.Warning;

/** Bounds the distinct texts of one kind, since each costs heap and totals for the rest of the run. */
public final class TextBudget {
    /** The budget of every handler that has none of its own. */
    public static final TextBudget NAMES = new TextBudget(2000, "names of classes and JNDI objects");

    /** A text costs at least so many characters, for its totals. */
    private static final int LEAST_COST = 500;
    /** The recorder keeps a text again for each site that uses it. The budget allows for this many. */
    private static final int SITES_PER_TEXT = 4;

    private final String kind;
    private final ConcurrentHashMap<String, String> admitted = new ConcurrentHashMap<>();
    private int roomForTexts;
    private int roomForSites;
    private volatile boolean isFull;

    /** Has room for so many short texts, or fewer long ones. {@code kind} names them in the warning. */
    public TextBudget(int texts, String kind) {
        this.kind = kind;
        roomForTexts = texts * LEAST_COST;
        roomForSites = roomForTexts * SITES_PER_TEXT;
    }

    /** Gives the one copy of the text that is kept, or {@link PointKey#OTHER_TEXT}. */
    public String admit(String text) {
        // Read first, because every text that is admitted is there before the budget is full.
        boolean wasFull = isFull;
        String known = admitted.get(text);
        return known != null ? known : wasFull ? PointKey.OTHER_TEXT : admitNew(text);
    }

    private synchronized String admitNew(String text) {
        if (!isFull && !admitted.containsKey(text)) {
            roomForTexts -= costOf(text);
            if (roomForTexts >= 0) {
                admitted.put(text, text);
            } else {
                isFull = true;
                Warning.print("this run has " + admitted.size() + " different " + kind +
                              "; further ones are counted as " + PointKey.OTHER_TEXT);
            }
        }
        return admitted.getOrDefault(text, PointKey.OTHER_TEXT);
    }

    /** Whether an admitted text may be kept with the name of one more site. */
    synchronized boolean admitsSite(String text) {
        boolean fits = costOf(text) <= roomForSites;
        roomForSites -= fits ? costOf(text) : 0;
        return fits;
    }

    private static int costOf(String text) {
        return Math.max(text.length(), LEAST_COST);
    }
}
