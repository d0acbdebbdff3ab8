package prfruntime.call;

import prfruntime.file.Table;
import prfruntime.util.OutOfLine;

/**
 * Records the calls of one thread at a time, so the usual call takes no lock and allocates nothing. This
 * class holds the fast paths. {@link CallStack} is the slow path, which handles every case.
 *
 * <p>The clock waits for the instructions before it, so each one here shows in the cost of a call. Whatever
 * is rare leaves by a call at the end, which keeps the compiler from saving registers for it on the way.
 *
 * <p>{@link #enter} and {@link #exit} stay out of line. If HotSpot inlined them into {@code Prf}'s methods,
 * it would then refuse to inline those, and a closed gate would cost a call.
 */
final class Lane extends CallStack {
    /** The ID of the virtual thread that has borrowed the lane. */
    volatile long borrower;
    /** The thread that has the lane, or had it last. */
    ThreadState owner;
    /** The lane's index in the list of all lanes. */
    int place;
    /** The table of the lane's private records, or null if it has none. */
    Table table;
    /** The token of an outermost call that is not timed, if the lane is inside one. */
    private Token untimedRoot;
    /** How many of those have ended since the watcher last looked. */
    int untimedCalls;

    Lane(Recorder recorder, int id, boolean virtual) {
        super(recorder, id, virtual);
        frames[0] = new Frame(this, 0);
    }

    /** Tells whether the calling thread, which has used this lane before, may still use it. */
    boolean isMine() {
        return !virtual || borrower == Thread.currentThread().getId();
    }

    boolean isBusy() {
        return depth > 0 || untimedRoot != null;
    }

    /** A virtual thread keeps a lane only while it is inside a call. Tells whether it has given this back. */
    boolean giveBackIfIdle() {
        boolean isIdle = virtual && !isBusy() && absentRoots == 0;
        if (isIdle) {
            recorder.lanes.giveBack(this);
        }
        return isIdle;
    }

    /**
     * The watcher goes on while such a call is open, and the calls inside it are known not to be outermost.
     */
    Token beginUntimedRoot() {
        return untimedRoot = new Token() {
            @Override
            public void exit(int line) {
                if (untimedRoot == this) {
                    untimedRoot = null;
                    untimedCalls++;
                    giveBackIfIdle();
                }
            }

            @Override
            public void fail(Throwable thrown) {
                exit(0);
            }

            /** Nothing would end it if the other constructor threw. */
            @Override
            public void delegateTo(int constructor) {
                exit(0);
            }
        };
    }

    /** Ends whatever a thread that has died left open. */
    void reset() {
        disableFastPaths();
        endOverdue();
        unwindTo(0, time, null);
        absentRoots = 0;
        untimedRoot = null;
    }

    /** Gives for how long the method's outermost call has been open, or 0. */
    long openTimeOf(Slot slot, long now) {
        for (int at = 1; at <= depth; at++) {
            if (frames[at].slot == slot.index) {
                return now - frames[at].start;
            }
        }
        return 0;
    }

    Table ownTable() {
        if (table == null) {
            ThreadClass.favour(Thread.currentThread());
            table = recorder.catalog.newPrivateTable();
        }
        return table;
    }

    /** Begins a call, and gives its token or null; see {@link Recorder#enterAt}. */
    @OutOfLine
    static Token enter(Recorder recorder, Object via, String probe) {
        if (!(via instanceof Site) || !((Site)via).isTimed()) {
            return recorder.enterAnyhow(via, probe, 0);
        }
        // The clock comes first, so that the searches overlap with its own arithmetic.
        long now = System.nanoTime();
        long settled = Watcher.settledControl;
        long control = Recorder.control();
        Lane lane = Lanes.recent();
        if (lane == null || control != settled) {
            return recorder.enterAnyhow(via, probe, control == settled ? now : 0);
        }
        try {
            return lane.enter((Site)via, probe, control, now);
        } catch (OutOfMemoryError full) {
            recorder.countMissed(1);
            return null;
        }
    }

    /** Begins a timed call. {@code site} may be null. */
    Frame enter(Site site, String probe, long control, long now) {
        String name = Thread.currentThread().getName();
        if (control == timedControl) {
            int caller = frames[depth].path;
            Frame frame = frames[depth + 1];
            long edge = site == null ? -1 : (long)site.number << 32 | caller;
            if (frame != null && name == threadName && hasRoom() && (now - time) >>> GAP_BITS == 0 &&
                ((frame.edge == edge && site != null) || frame.follow(knownEdge(caller, probe), edge))) {
                if (frame.threadName != name) {
                    frame.threadName = name;
                }
                if (timedState != Frame.OPEN) {
                    frame.rewindTo = rewindPoint();
                }
                writeShortEntry(frame.key, now);
                frame.start = now;
                frame.mark = spent;
                frame.state = timedState;
                depth++;
                return frame;
            }
        }
        return begin(probe, control, null, now);
    }

    @OutOfLine
    static void exit(Token call, int line) {
        if (!(call instanceof Frame)) {
            call.exit(line);
            return;
        }
        Frame frame = (Frame)call;
        Lane lane = frame.lane;
        int state = frame.state & ~(Frame.CALLEE_THREW | Frame.DELEGATE);
        if (state != Frame.OPEN && (state & ~Frame.HIDES_CALLEES) != (Frame.OPEN | Frame.TENTATIVE)) {
            lane.end(frame, line, null);
            return;
        }
        long now = System.nanoTime();
        Slot slot = lane.slots[frame.slot];
        long duration = now - frame.start;
        // The slow path notes a gap, and keeps a call that is slow.
        boolean isUsual = slot.fastPathRow != null && frame.tally != 0 &&
                          (now - lane.time | duration) >>> GAP_BITS == 0 && frame.depth == lane.depth &&
                          lane.isMine();
        if (isUsual && state == Frame.OPEN && lane.hasRoom()) {
            lane.writeShortExit(line, now);
        } else if (isUsual && state != Frame.OPEN && duration < lane.recorder.threshold()) {
            lane.discard(frame, now);
        } else {
            lane.end(frame, line, null);
            return;
        }
        long self = frame.mark + duration - lane.spent;
        lane.spent += self;
        frame.state = 0;
        lane.depth--;
        // The histogram comes last: its address is known late, and loads after a store there would wait.
        long calls;
        int recorded = Frame.IN_EVENTS;
        try {
            slot.fastPathRow.add(duration, self, frame.isRecursive);
            recorded |= Frame.IN_TOTALS;
            calls = Paths.tally(frame.tally, self);
        } catch (VirtualMachineError exhausted) {
            lane.spent -= self;
            frame.state = Frame.OPEN | recorded;
            lane.depth++;
            throw exhausted;
        }
        if ((calls & Budget.REVIEW_CALLS - 1) == 0) {
            lane.recorder.budget.review(lane, slot, now);
        }
    }
}
