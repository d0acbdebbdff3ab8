package prfruntime.call;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * Gives each thread a lane. A platform thread keeps its lane until it dies; a virtual thread borrows one for
 * each outermost call. {@link Threads} remembers which thread has which.
 */
final class Lanes {
    private static final AtomicLongFieldUpdater<Lane> BORROWER =
        AtomicLongFieldUpdater.newUpdater(Lane.class, "borrower");
    // These two stand in a lane in place of a borrower.
    /** The lane is idle, and its last borrower may take it again without a lock. */
    private static final long FREE = 0;
    /** The lane is idle, and has been taken from its last borrower. */
    private static final long SPARE = -1;
    /** Beyond so many lanes, idle ones become spares, and beyond so many spares, they are retired. */
    private static final int CROWD = 512;
    /** A new thread looks at so many lanes for one to take over. */
    private static final int SWEEP = 16;
    /**
     * A cache of platform threads' lanes, by the low bits of the ID. It spares a probe the step through the
     * registry, which would add to the cost of every call.
     */
    private static final Lane[] RECENT = new Lane[1024];

    private final Recorder recorder;
    private final ArrayList<Lane> all = new ArrayList<>();
    private final ArrayList<Lane> spares = new ArrayList<>(CROWD);
    private volatile boolean crowded;
    private int sweepPlace;
    private int census;

    Lanes(Recorder recorder) {
        this.recorder = recorder;
    }

    /** Gives the calling thread's lane, or null if the probe has fired while the thread is getting one. */
    Lane current() {
        Lane lane = recent();
        return lane != null ? lane : search();
    }

    /** Gives the calling thread's lane if that is cached, and else null. */
    static Lane recent() {
        long id = ThreadClass.knownIdOf(Thread.currentThread());
        Lane lane = RECENT[(int)id & (RECENT.length - 1)];
        return lane != null && lane.threadId == id ? lane : null;
    }

    private Lane search() {
        Lane lane = usableLane(Threads.peek());
        return lane != null ? lane : acquire();
    }

    synchronized void admitAll() {
        for (Lane lane : all) {
            recorder.heapCounters.admit(lane);
        }
    }

    synchronized boolean hasBeenBusySince(long time) {
        for (Lane lane : all) {
            if (lane.time - time > 0 || lane.untimedCalls > 0 || (lane.isBusy() && lane.owner.isAlive())) {
                lane.untimedCalls = 0;
                return true;
            }
        }
        return false;
    }

    /**
     * Adds the threads that are inside traced calls. Of more than {@code most} lanes it looks at only one in
     * so many, and gives that number.
     */
    synchronized int findBusy(List<BusyThread> busy, int most) {
        int stride = all.size() / most + 1;
        for (int i = (census++ & Integer.MAX_VALUE) % stride; i < all.size(); i += stride) {
            Lane lane = all.get(i);
            Thread thread = lane.isBusy() ? lane.owner.get() : null;
            if (thread != null) {
                busy.add(new BusyThread(thread, lane));
            }
        }
        return stride;
    }

    /** Gives the lane that the calling thread used last, if it may go on with that, and else null. */
    private static Lane usableLane(ThreadState state) {
        Lane lane = state == null ? null : state.lane;
        return lane != null && (lane.isMine() || borrowAgain(lane)) ? lane : null;
    }

    /** A virtual thread takes its latest lane again, unless another has had it since. */
    private static boolean borrowAgain(Lane lane) {
        long id = Thread.currentThread().getId();
        if (!BORROWER.compareAndSet(lane, FREE, id)) {
            return false;
        }
        if (lane.threadId == id) {
            return true;
        }
        BORROWER.compareAndSet(lane, id, FREE);
        return false;
    }

    @OutOfLine
    private Lane acquire() {
        if (Thread.holdsLock(this)) {
            return null;
        }
        Headroom.requirePlenty();
        Thread thread = Thread.currentThread();
        long id = ThreadClass.idOf(thread);
        if (id == ThreadClass.UNKNOWN) {
            return null;
        }
        synchronized (this) {
            ThreadState state = Threads.register();
            Lane lane = usableLane(state);
            if (lane == null) {
                state.lane = null; // The sweep may claim its last lane, and must not release the entry then.
                // Asking for the class by name would search an older JDK's class path.
                lane = take(thread.getClass().getName().equals("java.lang.VirtualThread"));
                lane.owner = state;
                lane.borrower = id;
                lane.writeThread(id);
                state.lane = lane;
                if (!lane.virtual) {
                    RECENT[(int)id & (RECENT.length - 1)] = lane;
                    recorder.heapCounters.admit(lane);
                }
            }
            return lane;
        }
    }

    /** Gives a spare lane, an idle one, or else a new one. */
    private Lane take(boolean virtual) {
        Lane lane = virtual && !spares.isEmpty() ? spares.remove(spares.size() - 1) : sweep(virtual);
        if (lane == null) {
            lane = new Lane(recorder, recorder.nextLaneId(), virtual);
            lane.place = all.size();
            all.add(lane);
            crowded = all.size() > CROWD;
        }
        return lane;
    }

    /** Looks for an idle lane of the wanted kind. In a crowd, it retires other idle ones that it meets. */
    private Lane sweep(boolean virtual) {
        Lane found = null;
        for (int left = Math.min(SWEEP, all.size()); left > 0 && (found == null || crowded); left--) {
            sweepPlace = sweepPlace + 1 < all.size() ? sweepPlace + 1 : 0;
            Lane lane = all.get(sweepPlace);
            boolean wanted = found == null && lane.virtual == virtual;
            if ((wanted || (crowded && lane.table == null &&
                            (lane.detail == null || lane.detail.heapCounters == null))) &&
                claim(lane)) {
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
        boolean idle = borrower == FREE || (borrower != SPARE && !lane.owner.isAlive());
        if (!idle || !BORROWER.compareAndSet(lane, borrower, SPARE)) {
            return false;
        }
        Threads.release(lane.owner, lane);
        lane.reset();
        return true;
    }

    /** Takes back the lane of a virtual thread whose outermost call has ended. */
    void giveBack(Lane lane) {
        if (crowded && lane.table == null) {
            Headroom.require();
            synchronized (this) {
                lane.borrower = SPARE;
                Threads.release(lane.owner, lane);
                if (spares.size() < CROWD) {
                    spares.add(lane);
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
