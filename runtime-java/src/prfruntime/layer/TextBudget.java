package prfruntime.layer;

import java.util.concurrent.ConcurrentHashMap;
import prfruntime.util.Warning;

/** Bounds the distinct texts of one kind, since each costs heap and totals for the rest of the run. */
final class TextBudget {
    static final String OTHER = "(other)";

    /** A text costs at least so many characters, for its totals. */
    private static final int LEAST_COST = 500;
    /** The recorder keeps a text again for each place that uses it. This many times is paid for. */
    private static final int PLACES_PER_TEXT = 4;

    private final String kind;
    private final ConcurrentHashMap<String, String> admitted = new ConcurrentHashMap<>();
    private int roomForTexts;
    private int roomForPlaces;
    private volatile boolean isFull;

    /** Room for so many short texts, or fewer long ones. */
    TextBudget(int texts, String kind) {
        this.kind = kind;
        roomForTexts = texts * LEAST_COST;
        roomForPlaces = roomForTexts * PLACES_PER_TEXT;
    }

    /** The one copy of the text that is kept, or {@link #OTHER}. */
    String admit(String text) {
        // Read first, because every text that is admitted is there before the budget is full.
        boolean wasFull = isFull;
        String known = admitted.get(text);
        return known != null ? known : wasFull ? OTHER : admitNew(text);
    }

    private synchronized String admitNew(String text) {
        if (!isFull && !admitted.containsKey(text)) {
            roomForTexts -= costOf(text);
            if (roomForTexts >= 0) {
                admitted.put(text, text);
            } else {
                isFull = true;
                Warning.print("this run has " + admitted.size() + " different " + kind +
                              "; further ones are counted as " + OTHER);
            }
        }
        return admitted.getOrDefault(text, OTHER);
    }

    /** Whether an admitted text may be kept with the name of one more place. */
    synchronized boolean admitsPlace(String text) {
        boolean fits = costOf(text) <= roomForPlaces;
        roomForPlaces -= fits ? costOf(text) : 0;
        return fits;
    }

    private static int costOf(String text) {
        return Math.max(text.length(), LEAST_COST);
    }
}
