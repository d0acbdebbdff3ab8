package prfruntime.lock;

import prfruntime.contract.LockAction;
import prfruntime.contract.LockHead;
import prfruntime.contract.LockSide;

/** Reads the description of a lock probe; see {@link LockHead}. */
final class Point {
    private static final String SITE_ONLY = "" + LockAction.ACQUIRE + LockSide.NONE + LockHead.OUTSIDE;

    private Point() {}

    static char action(String point) {
        return point.charAt(LockHead.ACTION_OFFSET);
    }

    static boolean endsHold(char action) {
        return action == LockAction.EXIT || action == LockAction.RELEASE || action == LockAction.EXIT_BIN ||
            action == LockAction.DROP;
    }

    /** Tells whether the action may reenter, interrupt or convert a hold, without ending it. */
    static boolean mayChangeHold(char action) {
        return action == LockAction.ENTER || action == LockAction.WAIT || action == LockAction.ACQUIRE ||
            action == LockAction.TRY || action == LockAction.AWAIT || action == LockAction.UPGRADE ||
            action == LockAction.DOWNGRADE;
    }

    static char side(String point) {
        return point.charAt(LockHead.SIDE_OFFSET);
    }

    /** Tells whether the probe is inside a method of one of the JDK's locks, rather than at a call of it. */
    static boolean isInside(String point) {
        return point.charAt(LockHead.PLACE_OFFSET) == LockHead.INSIDE;
    }

    static boolean isInJdk(String point) {
        return point.startsWith("java.", LockHead.SIZE);
    }

    /** Gives a point that only names a site. */
    static String at(String site) {
        return (SITE_ONLY + site).intern();
    }

    static boolean haveSameSignature(String call, String method) {
        return call.regionMatches(LockHead.SIZE, method, LockHead.SIZE, LockHead.HASH_SIZE);
    }

    /** Gives the site as one line. It is empty for no point, and for one inside the lock's own method. */
    static String site(String point) {
        if (point == null || point.isEmpty() || isInside(point)) {
            return "";
        }
        boolean hasSignature =
            action(point) == LockAction.METHOD || action(point) == LockAction.STATIC_METHOD;
        return line(point.substring(hasSignature ? LockHead.SIZE + LockHead.HASH_SIZE : LockHead.SIZE));
    }

    static String line(String text) {
        return text.replace('\n', ' ');
    }
}
