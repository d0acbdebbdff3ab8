package prfruntime.call;

import java.util.Arrays;
import prfruntime.contract.ControlWord;
import prfruntime.file.Failure;
import prfruntime.file.Key;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * The part of a lane that begins and ends calls, in any mode and any state.
 *
 * <p>Any method call here may overflow the stack. So each change makes its calls first and then alters the
 * stack with plain stores, and the next probe completes an end that was cut short.
 */
abstract class CallStack extends EventWriter {
    /** Stands for a control word while the fast path is disabled, since it equals no real one. */
    static final long DISABLED = -1;
    /** A time without events is a gap if it has more bits than this, and so is over a millisecond. */
    static final int GAP_BITS = 20;

    /** The control word under which the fast path may time the next call, and the state that it gives it. */
    long timedControl = DISABLED;
    int timedState;
    /** The same running sum as {@link #spent}, but of CPU time. */
    long cpuSpent;
    /** It is null until it is needed. */
    LaneDetail detail;
    /** How many outermost constructors are set aside. They need this lane when they resume. */
    int absentRoots;

    /** The outermost call whose end was cut short, and the last clock reading of such an end. */
    Frame overdue;
    private long overdueTime;
    /** When the call that is being entered began, if that was not just now. */
    private long since;

    CallStack(Recorder recorder, int id, boolean virtual) {
        super(recorder, id, virtual);
    }

    /** This must precede any change to the stack that the fast paths do not expect. */
    final void disableFastPaths() {
        timedControl = DISABLED;
    }

    /**
     * Enables the fast path if it suits the innermost call, and so every call that it enters or returns to.
     */
    final void enableFastPaths() {
        long control = Recorder.control();
        Frame top = frames[depth];
        boolean tentative = control >>> ControlWord.THRESHOLD_SHIFT != 0;
        if (!top.is(Frame.DELEGATING | (tentative ? 0 : Frame.TENTATIVE)) && overdue == null &&
            (virtual ? depth > 0 : (control & ControlWord.CPU) == 0)) {
            timedState = Frame.OPEN | (tentative ? Frame.TENTATIVE : 0);
            timedControl = control;
        }
    }

    /** The probe has been at work since {@code began}. */
    @OutOfLine
    final Frame begin(String probe, long control, Request request, long began) {
        Slot known = knownSlot(probe);
        Slot slot = known != null ? known : addSlot(probe, recorder.sites);
        if (slot.site.isWide) {
            recorder.watcher.wantSamples();
        }
        disableFastPaths();
        endOverdue();
        int state = frames[depth].is(Frame.DELEGATING) ? Constructors.admit(this, slot) : 0;
        state |= Frame.OPEN | (virtual && depth == 0 ? Frame.BORROWS : 0);
        Frame frame = nextFrame();
        recorder.paths.enter(frame.lane, frame, slot);
        frame.threadName = Thread.currentThread().getName();
        state |= writeEntry(frame, slot, control, request, began);
        frames[depth].state |= (state & Frame.DELEGATE) != 0 ? Frame.DELEGATED : 0;
        frame.mark = spent;
        frame.state = state;
        depth++;
        try {
            enableFastPaths();
        } catch (StackOverflowError overflow) {
            // The fast paths stay disabled. The call has begun, so its token must be returned.
        }
        return frame;
    }

    final Frame beginSince(String probe, long control, long start) {
        since = start;
        try {
            return begin(probe, control, null, System.nanoTime());
        } finally {
            since = 0;
        }
    }

    private long entryTime() {
        return since == 0 ? now() : since - time < 0 ? time : since;
    }

    /** The array always has a place after the new frame, so that the fast paths need not check. */
    private Frame nextFrame() {
        if (frames[depth + 1] == null) {
            if (depth + 2 == frames.length) {
                frames = Arrays.copyOf(frames, 2 * frames.length);
            }
            frames[depth + 1] = new Frame((Lane)this, depth + 1);
        }
        return frames[depth + 1];
    }

    /** Begins a timed call, and returns the state that this adds. */
    @OutOfLine
    private int writeEntry(Frame frame, Slot slot, long control, Request request, long began) {
        int state = 0;
        if (request != null) {
            frame.detail().request = request;
            state |= Frame.OF_REQUEST;
        }
        nameEntry(frame.threadName);
        makeRoom(request == null ? 0 : sizeOf(request));
        if (control >>> ControlWord.THRESHOLD_SHIFT != 0 && block != 0) {
            frame.rewindTo = rewindPoint();
            state |= Frame.TENTATIVE;
        } else {
            keepEntries();
        }
        if ((control & ControlWord.CPU) != 0 && !virtual) {
            FrameDetail detail = frame.detail();
            detail.cpuMark = cpuSpent;
            detail.cpuStart = recorder.cpuClock.read();
            state |= detail.cpuStart >= 0 ? Frame.CPU : 0;
        }
        if (request != null) {
            writeRequest(request, 0);
        }
        long start = entryTime();
        frame.start = noteDelay(start - began) ? entryTime() : start;
        noteGap(frame.start);
        writeEntry(slot.id, frame.start);
        return state;
    }

    final LaneDetail detail() {
        return detail != null ? detail : (detail = new LaneDetail());
    }

    private void noteGap(long now) {
        try {
            if ((now - time) >>> GAP_BITS != 0) {
                detail().gapPath = frames[depth].path;
                detail.gapLength = now - time;
                detail.gapEnd = now;
            }
        } catch (OutOfMemoryError full) {
            // A pause may then be charged to the next call.
        }
    }

    /**
     * Takes the time of one probe, which lies in the innermost call's self time. Tells whether it was so far
     * over the usual that the trace has been told.
     */
    final boolean noteDelay(long nanos) {
        try {
            return nanos > CallCost.LEAST_DELAY_NANOS && recorder.paths.addDelay(frames[depth].path, nanos);
        } catch (StackOverflowError overflow) {
            return false;
        }
    }

    /** Ends a call normally, or with an exception. */
    @OutOfLine
    final void end(Frame frame, int line, Throwable thrown) {
        if ((frame.state & Frame.OPEN) == 0 || !frame.lane.isMine()) {
            return;
        }
        disableFastPaths();
        long now = now();
        noteGap(now);
        overdueTime = overdue == null ? now : overdueTime;
        endOverdue();
        if (frame.is(Frame.DELEGATING)) {
            Constructors.resume(frame);
            disableFastPaths();
        }
        endAt(frame, now, line, thrown);
        noteDelay(System.nanoTime() - now);
        if (!frame.lane.giveBackIfIdle()) {
            enableFastPaths();
        }
    }

    /** Completes the ends that a full stack or heap cut short. */
    final void endOverdue() {
        if (overdue != null) {
            Headroom.require();
            endAt(overdue, overdueTime, overdue.line, overdue.thrown);
            overdue.thrown = null;
            overdue = null;
        }
    }

    private void endAt(Frame frame, long now, int line, Throwable thrown) {
        if ((frame.state & (Frame.OPEN | Frame.ASIDE)) != Frame.OPEN) {
            return;
        }
        unwindTo(frame.depth, now, thrown);
        if (thrown == null) {
            pop(now, line, null, 0);
            return;
        }
        // Nothing can catch what a delegate throws, so the delegating constructors end with it.
        for (boolean more = true; more;) {
            more = frames[depth].is(Frame.DELEGATE) && frames[depth - 1].is(Frame.DELEGATING);
            pop(now, 0, thrown.getClass(), System.identityHashCode(thrown));
        }
    }

    /** Ends the calls whose exits were missed: after a throwing super(), or on a full stack. */
    final void unwindTo(int level, long now, Throwable thrown) {
        while (depth > level) {
            Frame frame = frames[depth];
            if (frame.is(Frame.OVERDUE)) {
                pop(now, frame.line, frame.thrown == null ? null : frame.thrown.getClass(),
                    System.identityHashCode(frame.thrown));
                frame.thrown = null;
            } else if (frame.is(Frame.DELEGATING)) {
                Constructors.setAside(this, false);
            } else {
                int identity = thrown instanceof StackOverflowError ? System.identityHashCode(thrown) : 0;
                pop(now, 0, StackOverflowError.class, identity);
            }
        }
    }

    /** Ends the innermost call. {@code thrown} is null for a normal end. */
    private void pop(long end, int line, Class<?> thrown, int identity) {
        Frame frame = frames[depth];
        Slot slot = slots[frame.slot];
        long now = end - time < 0 ? time : end;
        boolean isReviewDue = record(frame, slot, now, line, thrown, identity);
        spent = frame.mark + now - frame.start;
        frame.state = 0;
        depth--;
        try {
            if (isReviewDue) {
                recorder.budget.review(frame.lane, slot, now);
            }
        } catch (VirtualMachineError exhausted) {
            // The call has ended, which its caller must learn.
        }
    }

    /** Tells whether the budget is to review the method. */
    private boolean record(Frame frame, Slot slot, long now, int line, Class<?> thrown, int identity) {
        long duration = now - frame.start;
        long self = Math.max(duration - callees(depth), 0);
        long cpu =
            frame.is(Frame.CPU) ? Math.min(recorder.cpuClock.read() - frame.detail().cpuStart, duration) : -1;
        long cpuSelf = cpu < 0 ? 0 : Math.min(Math.max(cpu - (cpuSpent - frame.detail().cpuMark), 0), self);
        if (thrown != null) {
            Headroom.require();
        }
        boolean discarded = thrown == null && frame.is(Frame.TENTATIVE) && duration < recorder.threshold();
        if (!discarded && !frame.is(Frame.IN_EVENTS)) {
            keepEntries();
            makeRoom();
        }
        if (!frame.is(Frame.IN_TOTALS)) {
            slot.add(frame, duration, self);
            frame.state |= Frame.IN_TOTALS;
            if (cpu >= 0) {
                slot.addCpu(frame, duration, self, cpu, cpuSelf);
                cpuSpent = frame.detail().cpuMark + cpu;
            }
        }
        boolean isReviewDue = false;
        if (!frame.is(Frame.IN_PATHS)) {
            long calls = recorder.paths.count(frame.lane, frame, self);
            isReviewDue = (calls != 0 ? calls : ++slot.site.untalliedCalls) % Budget.REVIEW_CALLS == 0;
            frame.state |= Frame.IN_PATHS;
            if (cpu >= 0) {
                recorder.paths.addCpu(frame.path, cpuSelf);
            }
        }
        if (!frame.is(Frame.IN_EVENTS) && discarded) {
            discard(frame, now);
        } else if (!frame.is(Frame.IN_EVENTS)) {
            if (frame.is(Frame.HIDES_CALLEES)) {
                writeCallees(callees(depth), now);
            }
            if (cpu >= 0) {
                write(CPU, 0, cpu, cpuSelf);
            }
            if (thrown == null) {
                writeExit(line, now);
            } else {
                recordFailure(frame, slot, now, thrown, identity);
            }
            try {
                if (frame.is(Frame.OF_REQUEST)) {
                    frame.detail().request.ended(frame, now);
                } else if (depth == 1) {
                    frame.keepIfSlow(now, 0, 0);
                }
            } catch (VirtualMachineError exhausted) {
                // The call's events then last only as long as any others.
            }
        }
        return isReviewDue;
    }

    @OutOfLine
    private void recordFailure(Frame frame, Slot slot, long now, Class<?> thrown, int identity) {
        Frame caller = frames[depth - 1];
        Failure passing =
            frame.is(Frame.CALLEE_THREW) && frame.detail().thrown == identity ? frame.detail().failure : null;
        int stopper = depth == 1 ? Key.NONE : caller.key;
        Failure failure =
            recorder.catalog.failure(thrown, passing != null ? passing.origin : slot.site.key(), stopper);
        frame.countError();
        failure.add(1);
        if (passing != null) {
            passing.add(-1);
        }
        writeEvent(FAIL, failure.id, now, passing != null ? passing.id : 0);
        try {
            caller.detail().failure = failure;
            caller.detail().thrown = identity;
            caller.state |= Frame.CALLEE_THREW;
        } catch (OutOfMemoryError full) {
            // If the exception goes further, it will seem to begin in the caller.
        }
    }
}
