package prfruntime.call;

import java.lang.ref.WeakReference;

/** One thread's entry in {@link Threads}. */
final class ThreadState extends WeakReference<Thread> {
    /** The thread's ID once the entry has been cached under it. Until then it matches no thread. */
    long id = Long.MIN_VALUE;
    /** The lane that the thread used last, or null. It changes only under the monitor of {@link Lanes}. */
    Lane lane;
    Attachment attachments;
    /** The next entry in the same bucket. */
    ThreadState next;
    final int hash;

    ThreadState(Thread thread) {
        super(thread);
        hash = System.identityHashCode(thread);
    }

    Attachment attached(Class<?> type) {
        Attachment found = attachments;
        while (found != null && found.getClass() != type) {
            found = found.next;
        }
        return found;
    }

    boolean isAlive() {
        Thread thread = get();
        return thread != null && thread.isAlive();
    }
}
