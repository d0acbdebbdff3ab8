package prfruntime.v1;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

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
    private final ThreadLocal<WeakReference<Lane>> local = new ThreadLocal<>();
    /** A shorter way than the thread-local, by the low bits of a platform thread's ID. */
    private static final Lane[] RECENT = new Lane[1024];
    /** In the thread-local while its thread is getting a lane. */
    private final WeakReference<Lane> busy = new WeakReference<>(null);
    private final ArrayList<Lane> all = new ArrayList<>();
    private final ArrayList<Lane> shelf = new ArrayList<>(CROWD);
    /** Some pools erase their threads' thread-locals between tasks. */
    private final HashMap<Long, Lane> byPlatformThread = new HashMap<>();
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
        WeakReference<Lane> known = local.get();
        Lane lane = known == null ? null : known.get();
        return lane != null && lane.isMine() ? lane : acquire(known);
    }

    /** Whether the calling thread is in a traced call. If not, it gets no lane. */
    boolean isInsideCall() {
        WeakReference<Lane> known = local.get();
        Lane lane = known == null ? null : known.get();
        return lane != null && lane.isMine() && lane.depth > 0;
    }

    private Lane acquire(WeakReference<Lane> known) {
        if (known == busy) {
            return null;
        }
        Thread thread = Thread.currentThread();
        Lane last = known == null ? null : known.get();
        if (last != null && BORROWER.compareAndSet(last, FREE, thread.getId())) {
            if (last.threadId == thread.getId()) {
                return last;
            }
            last.borrower = FREE;
        }
        Headroom.requirePlenty();
        local.set(busy);
        Lane lane = null;
        try {
            lane = assign(thread);
            return lane;
        } finally {
            local.set(lane == null ? null : lane.reference);
        }
    }

    private Lane assign(Thread thread) {
        boolean virtual = thread.getClass().getName().equals("java.lang.VirtualThread");
        long id = virtual ? thread.getId() : threadIds.of(thread);
        WeakReference<Thread> owner = new WeakReference<>(thread);
        Lane lane;
        synchronized (this) {
            lane = virtual ? null : byPlatformThread.get(id);
            if (lane != null && lane.owner.get() == thread) {
                return lane;
            }
            lane = virtual && !shelf.isEmpty() ? shelf.remove(shelf.size() - 1) : sweep(virtual);
            if (lane == null) {
                lane = new Lane(recorder, recorder.nextLaneId(), virtual);
                lane.place = all.size();
                all.add(lane);
                crowded = all.size() > CROWD;
            }
            lane.owner = owner;
            lane.borrower = id;
            if (!virtual) {
                byPlatformThread.put(id, lane);
            }
        }
        lane.writeThread(id);
        if (thread.getClass() == Thread.class) {
            RECENT[(int)id & (RECENT.length - 1)] = lane;
        }
        return lane;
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
        if (!lane.virtual) {
            byPlatformThread.remove(borrower, lane);
        }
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
