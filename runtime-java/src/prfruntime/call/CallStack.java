package prfruntime.call;

import java.util.Arrays;
import prfruntime.contract.ControlWord;
import prfruntime.file.Failure;
import prfruntime.file.Key;
import prfruntime.util.Headroom;

/**
 * The part of a lane that begins and ends calls, in any mode and any state.
 *
 * <p>Any method call here may overflow the stack. So each change makes its calls first and then alters the
 * stack with plain stores, and the next probe completes an end that was cut short.
 */
abstract class CallStack extends EventWriter {
    /** Stands for a control word while a fast path is disabled, since it equals no real one. */
    static final long DISABLED = -1;

    /** The control word under which the fast path may time the next call, and the state that it gives it. */
    long timedControl = DISABLED;
    int timedState;
    /** The control word under which the fast path may count the next call as muted. */
    long mutedControl = DISABLED;
    /** The same running sum as {@link #spent}, but of CPU time. */
    long cpuSpent;
    /** How many timed calls have ended on the slow path, as all do under {@code prf.adaptive}. */
    long timedCalls;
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
        timedControl = mutedControl = DISABLED;
    }

    /**
     * Enables the fast path that suits the innermost call. It then suits every call that the fast paths enter
     * or return to.
     */
    final void enableFastPaths() {
        long control = recorder.control();
        Frame top = frames[depth];
        if (top.is(Frame.DELEGATING) || overdue != null || (virtual && depth == 0)) {
            return;
        }
        boolean tentative = control >>> ControlWord.THRESHOLD_SHIFT != 0;
        if ((control & ControlWord.ADAPTIVE) != 0) {
            mutedControl = top.is(Frame.MUTED | Frame.HIDES_CALLEES) ? control : DISABLED;
        } else if ((control & ControlWord.CPU) == 0 || virtual) {
            timedState = Frame.OPEN | (tentative ? Frame.TENTATIVE : 0);
            timedControl = top.is(Frame.MUTED | (tentative ? 0 : Frame.TENTATIVE)) ? DISABLED : control;
        }
    }

    final Frame begin(String probe, long control, Request request) {
        Slot known = knownSlot(probe);
        Slot slot = known != null ? known : addSlot(probe, recorder.catalog);
        disableFastPaths();
        endOverdue();
        int state = frames[depth].is(Frame.DELEGATING) ? Constructors.admit(this, slot) : 0;
        state |= Frame.OPEN | (virtual && depth == 0 ? Frame.BORROWS : 0);
        Frame frame = nextFrame();
        frame.threadName = Thread.currentThread().getName();
        slot.adapt(control, this);
        state |= slot.isMuted() ? slot.sampler.begin(frame) : writeEntry(frame, slot, control, request);
        frames[depth].state |= ((state & Frame.DELEGATE) != 0 ? Frame.DELEGATED : 0) |
                               ((state & Frame.MUTED) != 0 ? Frame.HIDES_CALLEES : 0);
        frame.mark = spent;
        frame.slot = slot.index;
        frame.state = state;
        slot.open++;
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
            return begin(probe, control, null);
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
    private int writeEntry(Frame frame, Slot slot, long control, Request request) {
        int state = 0;
        if (frames[depth].is(Frame.MUTED)) {
            unmuteStack(entryTime());
        }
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
        frame.start = entryTime();
        writeEntry(slot.id, frame.start);
        return state;
    }

    /**
     * Makes timed calls of the muted ones on the stack, because something under them leaves an event. A
     * call that is no sample has no start time, so it counts from now, or from the start of a sample under
     * it.
     */
    final void unmuteStack(long now) {
        int first = depth + 1;
        long start = now;
        for (long mark = spent; frames[first - 1].is(Frame.MUTED); first--) {
            Frame frame = frames[first - 1];
            if (frame.is(Frame.SAMPLE)) {
                start = Math.max(frame.start - time, 0) + time;
                mark = frame.mark;
            }
            frame.start = start;
            frame.mark = mark;
        }
        if (first > depth) {
            return;
        }
        Headroom.require();
        keepEntries();
        for (int at = first; at <= depth; at++) {
            Frame frame = frames[at];
            Slot slot = slots[frame.slot];
            nameEntry(frame.threadName);
            makeRoom();
            writeEntry(slot.id, frame.start);
            slot.sampler.withdraw();
            frame.state = frame.state & ~(Frame.MUTED | Frame.SAMPLE) | Frame.HIDES_CALLEES;
        }
    }

    /** Ends a call normally, or with an exception. */
    final void end(Frame frame, int line, Throwable thrown) {
        if ((frame.state & Frame.OPEN) == 0 || !frame.lane.isMine()) {
            return;
        }
        disableFastPaths();
        long now = now();
        overdueTime = overdue == null ? now : overdueTime;
        endOverdue();
        if (frame.is(Frame.DELEGATING)) {
            Constructors.resume(frame);
            disableFastPaths();
        }
        endAt(frame, now, line, thrown);
        if (virtual && depth == 0 && absentRoots == 0) {
            recorder.lanes.giveBack(frame.lane);
        } else {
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
        Frame caller = frames[depth - 1];
        Slot slot = slots[frame.slot];
        long earliest = frame.is(Frame.SAMPLE) && frame.start - time > 0 ? frame.start : time;
        long now = end - earliest < 0 ? earliest : end;
        if (Sampler.isSlowSample(frame, now)) {
            unmuteStack(now);
            slot.sampler.observeSlowSample(now - frame.start, now);
        } else if (frame.is(Frame.MUTED) && thrown != null) {
            unmuteStack(now);
        }
        long duration = now - frame.start;
        if (frame.is(Frame.SAMPLE)) {
            slot.sampler.end(duration, callees(depth), now);
            duration = slot.estimate;
            // With this record, a caller that never ends still shows its time, and what that was spent in.
            if (!caller.is(Frame.MUTED) && hasRoom()) {
                writeCallees(callees(depth - 1) + duration, now);
            }
        } else if (frame.is(Frame.MUTED)) {
            duration = slot.estimate;
        } else {
            record(frame, slot, now, line, thrown, identity);
        }
        spent = frame.mark + duration;
        frame.state = 0;
        slot.open--;
        depth--;
    }

    private void record(Frame frame, Slot slot, long now, int line, Class<?> thrown, int identity) {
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
            slot.add(frame.lane, duration, self, now);
            frame.state |= Frame.IN_TOTALS;
            if (cpu >= 0) {
                slot.addCpu(duration, self, cpu, cpuSelf);
                cpuSpent = frame.detail().cpuMark + cpu;
            }
        }
        if (frame.is(Frame.IN_EVENTS)) {
            return;
        }
        if (discarded) {
            discard(frame, now);
            return;
        }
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
    }

    private void recordFailure(Frame frame, Slot slot, long now, Class<?> thrown, int identity) {
        Frame caller = frames[depth - 1];
        Failure passing =
            frame.is(Frame.CALLEE_THREW) && frame.detail().thrown == identity ? frame.detail().failure : null;
        int stopper = depth == 1 ? Key.NONE : slots[caller.slot].id;
        Failure failure =
            recorder.catalog.failure(thrown, passing != null ? passing.origin : slot.key, stopper);
        slot.addError();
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
