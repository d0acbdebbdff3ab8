package prfruntime.call;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import prfruntime.util.Headroom;

/**
 * Gives each thread a lane. A platform thread keeps its lane until it dies; a virtual thread borrows one for
 * each outermost call. No thread is held strongly, since its context class loader would be held with it.
 */
final class Lanes {
    private static final AtomicLongFieldUpdater<Lane> BORROWER =
        AtomicLongFieldUpdater.newUpdater(Lane.class, "borrower");
    private static final long FREE = 0;
    /** Not for its last borrower to take again. */
    private static final long SHELVED = -1;
    /** Beyond so many lanes, idle ones are shelved, and beyond so many shelved ones, given up. */
    private static final int CROWD = 512;
    /** How many lanes a new thread looks at, for one to take over. */
    private static final int SWEEP = 16;

    private final Recorder recorder;
    private final ThreadIds threadIds = new ThreadIds();
    /** For platform threads. It holds a JDK type, so that the thread does not keep our class loader alive. */
    private final ThreadLocal<WeakReference<Lane>> local = new ThreadLocal<>();
    /** A shorter way than the thread-local, by the low bits of a platform thread's ID. */
    private static final Lane[] RECENT = new Lane[1024];
    /** In the thread-local while its thread is getting a lane. */
    private final WeakReference<Lane> busy = new WeakReference<>(null);
    private final ArrayList<Lane> all = new ArrayList<>();
    private final ArrayList<Lane> shelf = new ArrayList<>(CROWD);
    private final LaneIndex byThread = new LaneIndex();
    /** Known from the first such thread: asking for it by name would search an older JDK's class path. */
    private volatile Class<?> virtualThreadClass;
    private volatile boolean crowded;
    private int hand;

    Lanes(Recorder recorder) {
        this.recorder = recorder;
    }

    /** The calling thread's lane, or null if we are in the middle of finding it one. */
    Lane current() {
        Thread thread = Thread.currentThread();
        if (thread.getClass() == Thread.class) { // A subclass may override getId().
            long id = thread.getId();
            Lane lane = RECENT[(int)id & (RECENT.length - 1)];
            if (lane != null && lane.threadId == id) {
                return lane;
            }
        }
        Lane lane = latestOf(thread);
        return lane != null && (lane.isMine() || borrowAgain(lane, thread.getId())) ? lane : acquire(thread);
    }

    /** Whether the calling thread is in a traced call. If not, it gets no lane. */
    boolean isInsideCall() {
        Lane lane = latestOf(Thread.currentThread());
        return lane != null && lane.isMine() && lane.depth > 0;
    }

    private Lane latestOf(Thread thread) {
        if (isVirtual(thread)) {
            return byThread.get(thread.getId());
        }
        WeakReference<Lane> known = local.get();
        return known == null ? null : known.get();
    }

    private boolean isVirtual(Thread thread) {
        return thread.getClass() == virtualThreadClass;
    }

    /** A virtual thread takes its latest lane again, unless another has had it since. */
    private static boolean borrowAgain(Lane lane, long id) {
        if (!BORROWER.compareAndSet(lane, FREE, id)) {
            return false;
        }
        if (lane.threadId == id) {
            return true;
        }
        BORROWER.compareAndSet(lane, id, FREE);
        return false;
    }

    /**
     * It stays over 325 bytes long, so that HotSpot does not inline it. That would enlarge the traced
     * methods' stack frames, which every waiting virtual thread keeps in the heap.
     */
    private Lane acquire(Thread thread) {
        if (virtualThreadClass == null && thread.getClass().getName().equals("java.lang.VirtualThread")) {
            virtualThreadClass = thread.getClass();
        }
        boolean virtual = isVirtual(thread);
        if (virtual ? Thread.holdsLock(this) : local.get() == busy) {
            return null;
        }
        Headroom.requirePlenty();
        if (!virtual) {
            local.set(busy);
        }
        WeakReference<Lane> known = null;
        try {
            long id = virtual ? thread.getId() : threadIds.of(thread);
            WeakReference<Thread> owner = new WeakReference<>(thread);
            Lane lane;
            synchronized (this) {
                // Some pools erase their threads' thread-locals between tasks.
                lane = virtual ? null : byThread.get(id);
                if (lane == null || lane.owner.get() != thread) {
                    lane = virtual && !shelf.isEmpty() ? shelf.remove(shelf.size() - 1) : sweep(virtual);
                    if (lane == null) {
                        lane = new Lane(recorder, recorder.nextLaneId(), virtual);
                        lane.place = all.size();
                        all.add(lane);
                        crowded = all.size() > CROWD;
                    }
                    lane.owner = owner;
                    lane.borrower = id;
                    lane.writeThread(id);
                    byThread.put(id, lane);
                }
            }
            if (thread.getClass() == Thread.class) {
                RECENT[(int)id & (RECENT.length - 1)] = lane;
            }
            known = virtual ? null : new WeakReference<>(lane);
            return lane;
        } finally {
            if (!virtual) {
                local.set(known);
            }
        }
    }

    /** Looks for an idle lane of the wanted kind. In a crowd, it gives up the other idle ones it meets. */
    private Lane sweep(boolean virtual) {
        Lane found = null;
        for (int left = Math.min(SWEEP, all.size()); left > 0 && (found == null || crowded); left--) {
            hand = hand + 1 < all.size() ? hand + 1 : 0;
            Lane lane = all.get(hand);
            boolean wanted = found == null && lane.virtual == virtual;
            if ((wanted || (crowded && lane.table == null)) && claim(lane)) {
                if (wanted) {
                    found = lane;
                } else {
                    retire(lane);
                }
            }
        }
        return found;
    }

    /** Takes a lane that is free, or whose thread has died. */
    private boolean claim(Lane lane) {
        long borrower = lane.borrower;
        Thread owner = lane.owner == null ? null : lane.owner.get();
        boolean idle = borrower == FREE || (borrower != SHELVED && (owner == null || !owner.isAlive()));
        if (!idle || !BORROWER.compareAndSet(lane, borrower, SHELVED)) {
            return false;
        }
        byThread.remove(lane.threadId, lane);
        lane.closeShortWays();
        lane.catchUp();
        lane.unwindTo(0, lane.time, null);
        lane.absentRoots = 0;
        return true;
    }

    /** A virtual thread's outermost call has ended. */
    void giveBack(Lane lane) {
        if (crowded && lane.table == null) {
            Headroom.require();
            synchronized (this) {
                lane.borrower = SHELVED;
                byThread.remove(lane.threadId, lane);
                if (shelf.size() < CROWD) {
                    shelf.add(lane);
                } else {
                    retire(lane);
                }
            }
        } else {
            BORROWER.lazySet(lane, FREE);
        }
    }

    private void retire(Lane lane) {
        lane.release();
        Lane moved = all.remove(all.size() - 1);
        if (moved != lane) {
            moved.place = lane.place;
            all.set(lane.place, moved);
        }
        crowded = all.size() > CROWD;
    }
}
