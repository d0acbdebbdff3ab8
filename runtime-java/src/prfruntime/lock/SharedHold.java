package prfruntime.lock;

/** One thread's hold of a lock that others may hold too: a read lock, a permit, a bin or a custom lock. */
final class SharedHold {
    final ProfiledLock lock;
    /** How often the thread has taken the lock. At 0 the hold has ended, and the object can be used again. */
    int depth;
    long since;
    String point;
    /** The identity hash of the bin, if the lock is a map. */
    int bin;
    /** How many holds this object has stood for, until it has a row. */
    int uses;
    /** A row that only this thread writes, or 0. */
    int row;
    /** The thread's own entry in the lock's history if it is a busy reader, and else null. */
    HoldHistory.Hold hold;
    /** The lock that a custom lock forwards to, or null. */
    ProfiledLock wrapped;
    private boolean isPinned;

    SharedHold(ProfiledLock lock) {
        this.lock = lock;
    }

    /** Keeps the lock in the {@link LockIndex}, so that the release finds it again. */
    void pin() {
        LockState.PINS.incrementAndGet(lock.state);
        isPinned = true;
    }

    void unpin() {
        if (isPinned) {
            isPinned = false;
            LockState.PINS.decrementAndGet(lock.state);
        }
    }
}
