package prfruntime.call;

/**
 * A feature's own state for one thread; see {@link Threads#attach}. It must not hold the thread, or anything
 * else of the application's, strongly.
 */
public abstract class Attachment {
    /** The same thread's attachment of another feature. */
    Attachment next;

    protected Attachment() {}
}
