package prfruntime.v1;

/** Bounds the distinct texts of one kind, since each costs heap and totals for the rest of the run. */
final class TextBudget {
    /** What a text costs beyond its characters, in characters. */
    private static final int OVERHEAD = 500;

    private int left;

    /** Room for so many short texts, or fewer long ones. */
    TextBudget(int texts) {
        left = texts * OVERHEAD;
    }

    synchronized boolean admits(String text) {
        int cost = Math.max(text.length(), OVERHEAD);
        boolean fits = cost <= left;
        left -= fits ? cost : 0;
        return fits;
    }
}
