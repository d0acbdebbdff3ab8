package prfruntime.contract;

/**
 * The head of a lock probe's description: a letter each for the action, the side and the place. The site
 * follows, as in {@code aw.com.sample.A.run():42}. A synchronized method and a call that may reach it have a
 * hash of the method's name and descriptor before the site.
 */
public final class LockHead {
    public static final int ACTION_OFFSET = 0;
    public static final int SIDE_OFFSET = 1;
    public static final int PLACE_OFFSET = 2;
    public static final int SIZE = 3;
    /** The hash has so many hexadecimal digits. */
    public static final int HASH_SIZE = 8;

    /** The place is inside a method of one of the JDK's locks. */
    public static final char INSIDE = '!';
    /** The place is in code that uses the lock. */
    public static final char OUTSIDE = '.';

    private LockHead() {}
}
