package prfruntime.lock;

/**
 * Reads the description of a lock probe, such as {@code aw.com.sample.A.run():42}: the action, the side of a
 * read-write lock, the place, and the site. See src/resolve/lock_table.h.
 */
final class Point {
    static final char ENTER = 'm';
    static final char EXIT = 'M';
    static final char ENTER_BIN = 'b';
    static final char EXIT_BIN = 'B';
    /** These three have a hash of the method's signature before the site. */
    static final char CALL = 'c';
    static final char METHOD = 's';
    static final char STATIC_METHOD = 'S';
    static final char WAIT = 'w';
    static final char ACQUIRE = 'a';
    static final char TRY = 't';
    static final char RELEASE = 'r';
    static final char AWAIT = 'W';
    static final char VIEW = 'v';
    static final char CREATE = 'n';
    static final char UPGRADE = 'u';
    static final char DOWNGRADE = 'd';
    static final char DROP = 'o';
    static final char QUEUE = 'q';
    static final char SHARED_QUEUE = 'Q';

    static final char READ = 'r';
    static final char WRITE = 'w';
    /** The side of a view that is a condition. */
    static final char CONDITION = 'c';

    private static final int HEAD = 3;
    private static final int SIGNATURE = 8;

    private Point() {}

    static char action(String point) {
        return point.charAt(0);
    }

    static boolean endsHold(char action) {
        return action == EXIT || action == RELEASE || action == EXIT_BIN || action == DROP;
    }

    /** Tells whether the action may reenter, interrupt or convert a hold, without ending it. */
    static boolean mayChangeHold(char action) {
        return action == ENTER || action == WAIT || action == ACQUIRE || action == TRY || action == AWAIT ||
            action == UPGRADE || action == DOWNGRADE;
    }

    static char side(String point) {
        return point.charAt(1);
    }

    /** Tells whether the probe is inside a method of one of the JDK's locks, rather than at a call of it. */
    static boolean isInside(String point) {
        return point.charAt(2) == '!';
    }

    static boolean isInJdk(String point) {
        return point.startsWith("java.", HEAD);
    }

    /** Gives a point that only names a site. */
    static String at(String site) {
        return ("a-." + site).intern();
    }

    static boolean haveSameSignature(String call, String method) {
        return call.regionMatches(HEAD, method, HEAD, SIGNATURE);
    }

    /** Gives the site as one line. It is empty for no point, and for one inside the lock's own method. */
    static String site(String point) {
        if (point == null || point.isEmpty() || isInside(point)) {
            return "";
        }
        boolean hasSignature = action(point) == METHOD || action(point) == STATIC_METHOD;
        return line(point.substring(hasSignature ? HEAD + SIGNATURE : HEAD));
    }

    static String line(String text) {
        return text.replace('\n', ' ');
    }
}
