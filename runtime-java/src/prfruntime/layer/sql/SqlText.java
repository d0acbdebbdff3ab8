package prfruntime.layer.sql;

import java.util.TreeMap;
import prfruntime.layer.TextHash;

/**
 * Masked SQL as it is written. It folds the lists whose length depends on the data: the rows after {@code
 * values}, and the items after {@code in} or {@code array}.
 */
final class SqlText {
    /** Ends a folded list, and then stands for the previous token's key. */
    private static final String FOLD = ", ...";
    private static final int LONGEST_HEAD = 6000;
    private static final int LONGEST_TAIL = 2000;
    /**
     * Each list copies the text of those inside it, so the time would grow with the square of their nesting.
     */
    private static final int DEEPEST_LIST = 8;

    /** A list that is being written. */
    static final class Items {
        final Items outer;
        final int nesting;
        /** Rows bring their own parentheses, and nothing closes their list. */
        final boolean areRows;
        /** The depth of parentheses at which its commas stand. */
        final int depth;
        /** Holds each distinct item once, by its text without spaces. */
        final TreeMap<String, String> shapes = new TreeMap<>();
        String latest;
        boolean hasValues;
        int count;
        int start = -1;
        int end;
        int itemStart = -1;

        Items(Items outer, boolean areRows, int depth) {
            this.outer = outer;
            nesting = outer == null ? 1 : outer.nesting + 1;
            this.areRows = areRows;
            this.depth = depth;
        }
    }

    private final StringBuilder out = new StringBuilder();
    private Items list;
    private int depth;
    private String previous = "";

    int depth() {
        return depth;
    }

    /** Whether the next token would begin an item of a list, or a field of one. */
    boolean isAtListedValue() {
        return list != null && depth <= list.depth + 1 && (previous.equals(",") || previous.equals("("));
    }

    /** {@code key} is the word in lower case, or the sign. */
    void append(String text, String key, boolean hasSpaceBefore) {
        boolean closes = key.equals(")") || key.equals("]");
        if (list != null && list.depth == depth) {
            beforeTokenOfList(key, closes);
        }
        if (hasSpaceBefore && out.length() > 0 && !(closes && previous.equals(FOLD))) {
            out.append(' ');
        }
        if (list != null && list.depth == depth && list.itemStart < 0 && !key.equals(",")) {
            list.itemStart = out.length();
        }
        out.append(text);
        depth += closes ? -1 : key.equals("(") || key.equals("[") ? 1 : 0;
        if (closes && list != null && list.areRows && list.depth == depth) {
            endItem();
        } else if (key.equals("values") || key.equals("value")) {
            beginList(true);
        } else if (key.equals("(") ? previous.equals("in") : key.equals("[") && previous.equals("array")) {
            beginList(false);
        }
        previous = key;
    }

    private void beginList(boolean areRows) {
        if (list == null || list.nesting < DEEPEST_LIST) {
            list = new Items(list, areRows, depth);
        }
    }

    /** Masked tokens that touch are one value. */
    void appendValue(boolean hasSpaceBefore) {
        if (hasSpaceBefore || !previous.equals("?")) {
            append("?", "?", hasSpaceBefore);
        }
    }

    void appendCut() {
        append("...", "", true);
    }

    private void beforeTokenOfList(String key, boolean closes) {
        while (list != null && list.depth == depth && list.areRows && !continuesRows(key)) {
            endList();
        }
        if (list == null || list.depth != depth || list.areRows) {
            return;
        }
        if (key.equals("select") || key.equals("with") || key.equals("values")) {
            list = list.outer;
        } else if (key.equals(",") || closes) {
            endItem();
            if (closes) {
                endList();
            }
        }
    }

    private boolean continuesRows(String key) {
        boolean awaitsRow = list.count == 0 || previous.equals(",") || previous.equals("row");
        return awaitsRow ? key.equals("(") || key.equals("row") : key.equals(",");
    }

    private void endItem() {
        if (list.itemStart >= 0) {
            String item = out.substring(list.itemStart);
            if (!item.equals(list.latest)) {
                list.shapes.putIfAbsent(item.replace(" ", ""), item);
                list.latest = item;
                list.hasValues |= item.contains("?");
            }
            list.count++;
            list.start = list.start < 0 ? list.itemStart : list.start;
            list.end = out.length();
            list.itemStart = -1;
        }
    }

    private void endList() {
        // One row is an insert of its own kind, but one value after "in" is only the shortest list.
        boolean folds = list.areRows ? list.count > 1 : list.hasValues;
        if (folds) {
            int start = list.areRows || out.charAt(list.start - 1) != ' ' ? list.start : list.start - 1;
            out.replace(start, list.end, String.join(", ", list.shapes.values()).concat(FOLD));
            previous = list.areRows ? previous : FOLD;
        }
        list = list.outer;
    }

    String finish() {
        while (list != null && list.areRows) {
            endList();
        }
        return shorten(out.toString());
    }

    /** A hash stands for the middle of a long text, so that texts which differ only there stay apart. */
    static String shorten(String masked) {
        if (masked.length() <= LONGEST_HEAD + LONGEST_TAIL) {
            return masked;
        }
        return masked.substring(0, LONGEST_HEAD) + " ... #" + Long.toHexString(TextHash.of(masked)) +
            " ... " + masked.substring(masked.length() - LONGEST_TAIL);
    }
}
