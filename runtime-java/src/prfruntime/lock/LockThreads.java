package prfruntime.lock;

import java.util.concurrent.atomic.AtomicInteger;

/** Finds the calling thread's {@link LockThread}. No thread-local: pools erase those between tasks. */
final class LockThreads {
    /** A shorter way than the table, by the low bits of the ID. */
    private final LockThread[] recent = new LockThread[1024];
    private final LockTable<LockThread> all = new LockTable<>();
    private final AtomicInteger count = new AtomicInteger();
    /** Stands for the threads whose locks are not profiled. */
    private final LockThread scheduler = new LockThread(-1, 0);

    LockThreads() {
        scheduler.isBusy = true;
    }

    LockThread current() {
        Thread thread = Thread.currentThread();
        long id = thread.getClass() == Thread.class ? thread.getId() : 0; // A subclass may override it.
        LockThread known = recent[(int)id & (recent.length - 1)];
        if (known == null || known.id != id || id == 0) {
            known = find(thread, id);
        }
        return known;
    }

    private LockThread find(Thread thread, long id) {
        LockTable.Entry<LockThread> entry = all.peek(thread);
        if (entry == null) {
            if (runsVirtualThreads(thread)) {
                return scheduler;
            }
            entry = all.add(thread, new LockThread(count.incrementAndGet() | Integer.MIN_VALUE, id));
        }
        if (id != 0) {
            recent[(int)id & (recent.length - 1)] = entry.value;
        }
        return entry.value;
    }

    /** A virtual thread may be next in line for one of our monitors, and needs these to get there. */
    private static boolean runsVirtualThreads(Thread thread) {
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread") ||
            "VirtualThread-unblocker".equals(thread.getName());
    }
}
