package prfruntime.v1;

import java.lang.ref.WeakReference;
import java.util.Arrays;

/**
 * A stack of open calls, with their totals and events. It has one writer at a time, so the usual call takes
 * no lock and allocates nothing.
 *
 * <p>Any method call here may overflow the stack. So each change does its calls first and then alters the
 * stack with plain stores, and an end that was cut short is caught up on by the next probe.
 */
final class Lane extends EventWriter {
    /** A caller in one of these states needs work before anything nests under it. */
    private static final int UNSETTLED = Frame.DELEGATING | Frame.OVERDUE;

    /** What a thread-local holds: a JDK type, so that the thread does not keep our class loader alive. */
    final WeakReference<Lane> reference = new WeakReference<>(this);
    /** The ID of the virtual thread that has borrowed the lane. */
    volatile long borrower;
    WeakReference<Thread> owner;
    /** Its place among all lanes. */
    int place;
    /** For its private rows, if it has any. */
    Table table;
    /** Outermost constructors that are set aside. They need this lane when they resume. */
    int absentRoots;

    private int deepestFrame;
    private Frame overdue;
    private long overdueTime;
    private int overdueLine;
    private Throwable overdueThrown;

    Lane(Recorder recorder, int id, boolean virtual) {
        super(recorder, id, virtual);
        frames[0] = new Frame(this, 0);
    }

    /** Whether the calling thread, which has used this lane, still may. */
    boolean isMine() {
        return !virtual || borrower == Thread.currentThread().getId();
    }

    Frame enter(String probe, long control) {
        Slot slot = knownSlot(probe);
        int at = depth;
        if (slot != null && at < deepestFrame) {
            int callerState = frames[at].state;
            Frame frame = frames[at + 1];
            if (control <= Control.LEVEL && control >= 0) {
                if ((callerState & (UNSETTLED | Frame.SILENT | Frame.TENTATIVE)) == 0 && hasRoom()) {
                    long now = System.nanoTime();
                    if (fitsShortEntry(slot.id, now)) {
                        writeShortEntry(slot.id, now);
                        frame.start = now;
                        frame.callees = 0;
                        frame.slot = slot.index;
                        frame.state = Frame.OPEN;
                        slot.open++;
                        depth = at + 1;
                        return frame;
                    }
                }
            } else if ((callerState & UNSETTLED) == 0 && Sampler.skips(slot, control)) {
                slot.row.addUntimed(1);
                slot.sampler.skipped++;
                frame.callees = 0;
                frame.slot = slot.index;
                frame.state = Frame.OPEN | Frame.SILENT;
                slot.open++;
                depth = at + 1;
                return frame;
            }
        }
        return enterSlowly(slot != null ? slot : addSlot(probe, recorder.catalog), control);
    }

    private Frame enterSlowly(Slot slot, long control) {
        catchUp();
        int state = Frame.OPEN | (frames[depth].is(Frame.DELEGATING) ? Constructors.admit(this, slot) : 0);
        Frame frame = nextFrame();
        frame.callees = 0;
        frame.slot = slot.index;
        state |=
            Sampler.isSilent(slot, control) ? slot.sampler.begin(frame, slot) : begin(frame, slot, control);
        frames[depth].state |= (state & Frame.DELEGATE) != 0 ? Frame.DELEGATED : 0;
        frame.state = state;
        slot.open++;
        depth++;
        return frame;
    }

    Frame nextFrame() {
        if (depth == deepestFrame) {
            if (depth + 1 == frames.length) {
                frames = Arrays.copyOf(frames, 2 * frames.length);
            }
            frames[depth + 1] = new Frame(this, depth + 1);
            deepestFrame++;
        }
        return frames[depth + 1];
    }

    /** Writes the entry of a timed call, and returns the state that it adds. */
    private int begin(Frame frame, Slot slot, long control) {
        int state = 0;
        if (frames[depth].is(Frame.SILENT)) {
            reveal(now());
        }
        makeRoom();
        if ((control & Control.ADAPTIVE) != 0 && slot.sampler == null && !slot.row.shared) {
            slot.sampler = new Sampler(slot.id);
        }
        if (control >>> Control.THRESHOLD_SHIFT != 0 && block != 0) {
            frame.detail().rewindTo = rewindPoint();
            state |= Frame.TENTATIVE;
        } else {
            keepEntries();
        }
        if ((control & Control.CPU) != 0 && !virtual) {
            Frame.Detail detail = frame.detail();
            detail.cpuCallees = 0;
            detail.cpuStart = recorder.cpuClock.read();
            state |= detail.cpuStart >= 0 ? Frame.CPU : 0;
        }
        frame.start = now();
        writeEntry(slot.id, frame.start);
        return state;
    }

    /** Makes timed calls of the silent ones on the stack, because something under them leaves an event. */
    void reveal(long now) {
        int first = depth + 1;
        for (long start = now; frames[first - 1].is(Frame.SILENT); first--) {
            Frame frame = frames[first - 1];
            start = frame.is(Frame.SAMPLE) ? Math.max(frame.start - time, 0) + time : start;
            frame.start = start;
        }
        if (first > depth) {
            return;
        }
        Headroom.require();
        keepEntries();
        for (int at = first; at <= depth; at++) {
            Frame frame = frames[at];
            Slot slot = slots[frame.slot];
            makeRoom();
            writeEntry(slot.id, frame.start);
            slot.sampler.withdraw(slot);
            frame.callees = frame.is(Frame.SAMPLE) ? frame.callees : 0;
            frame.state &= ~(Frame.SILENT | Frame.SAMPLE);
        }
    }

    void exit(Frame frame, int line) {
        int at = frame.depth;
        int state = frame.state & ~(Frame.REACHED | Frame.DELEGATE);
        if (at == depth && !(virtual && (at == 1 || !isMine()))) {
            Slot slot = slots[frame.slot];
            Frame caller = frames[at - 1];
            if (state == Frame.OPEN && hasRoom() && !slot.row.shared && slot.sampler == null) {
                try {
                    long now = System.nanoTime();
                    if (fitsShortExit(now)) {
                        long duration = now - frame.start;
                        slot.row.add(duration, duration - frame.callees, slot.open > 1);
                        frame.state |= Frame.COUNTED;
                        writeShortExit(line, now);
                        caller.callees += duration;
                        frame.state = 0;
                        slot.open--;
                        depth = at - 1;
                        return;
                    }
                } catch (VirtualMachineError exhausted) {
                    // The general way copes with it.
                }
            } else if ((state & ~Frame.HIDES) == (Frame.OPEN | Frame.SILENT)) {
                caller.callees += slot.sampler.duration;
                caller.state |= Frame.HIDES;
                frame.state = 0;
                slot.open--;
                depth = at - 1;
                return;
            }
        }
        end(frame, line, null);
    }

    /** Ends any call in any state: normally, or with an exception. */
    void end(Frame frame, int line, Throwable thrown) {
        if ((frame.state & Frame.OPEN) == 0 || !isMine()) {
            return;
        }
        long now = time;
        try {
            now = now();
            catchUp();
            if (frame.is(Frame.DELEGATING)) {
                Constructors.resume(this, frame);
            }
            endAt(frame, now, line, thrown);
        } catch (VirtualMachineError exhausted) {
            if ((frame.state & (Frame.OPEN | Frame.ASIDE)) == Frame.OPEN) {
                overdue = frame;
                overdueTime = now;
                overdueLine = line;
                overdueThrown = thrown;
                frames[depth].state |= Frame.OVERDUE;
            }
            return;
        }
        if (virtual && depth == 0 && absentRoots == 0) {
            recorder.lanes.giveBack(this);
        }
    }

    void catchUp() {
        if (overdue != null) {
            Headroom.require();
            endAt(overdue, overdueTime, overdueLine, overdueThrown);
            overdue = null;
            overdueThrown = null;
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
    void unwindTo(int level, long now, Throwable thrown) {
        while (depth > level) {
            if (frames[depth].is(Frame.DELEGATING)) {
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
        long now = end - time < 0 ? time : end;
        if (frame.is(Frame.SILENT) && (thrown != null || Sampler.isSlowSample(frame, now))) {
            reveal(now);
        }
        long duration;
        if (frame.is(Frame.SILENT)) {
            duration = slot.sampler.end(frame, slot, now);
            caller.state |= Frame.HIDES;
            if (frame.is(Frame.SAMPLE) && !caller.is(Frame.SILENT) && hasRoom()) {
                writeCallees(caller.callees + duration, now);
            }
        } else {
            duration = now - frame.start;
            record(frame, slot, now, line, thrown, identity);
        }
        caller.callees += duration;
        frame.state = 0;
        slot.open--;
        depth--;
    }

    private void record(Frame frame, Slot slot, long now, int line, Class<?> thrown, int identity) {
        Frame caller = frames[depth - 1];
        long duration = now - frame.start;
        long self = Math.max(duration - frame.callees, 0);
        long cpu =
            frame.is(Frame.CPU) ? Math.min(recorder.cpuClock.read() - frame.detail().cpuStart, duration) : -1;
        long cpuSelf = cpu < 0 ? 0 : Math.min(Math.max(cpu - frame.detail().cpuCallees, 0), self);
        if (thrown != null) {
            Headroom.require();
        }
        makeRoom();
        if (!frame.is(Frame.COUNTED)) {
            slot.add(this, duration, self, slot.open > 1);
            frame.state |= Frame.COUNTED;
            if (cpu >= 0) {
                synchronized (slot.row) {
                    slot.row.addCpu(duration, self, cpu, cpuSelf, slot.open > 1);
                }
                if (caller.is(Frame.CPU)) {
                    caller.detail().cpuCallees += cpu;
                }
            }
            if (slot.sampler != null) {
                slot.sampler.observe(duration, now, slot.open > 1);
            }
        }
        if (thrown == null && frame.is(Frame.TENTATIVE) && duration < recorder.threshold()) {
            rewind(frame);
            writeCallees(caller.callees + duration, now);
            caller.state |= Frame.HIDES;
            return;
        }
        keepEntries();
        if (frame.is(Frame.HIDES)) {
            writeCallees(frame.callees, now);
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
            frame.is(Frame.REACHED) && frame.detail().thrown == identity ? frame.detail().failure : null;
        int stopper = depth == 1 ? Key.NONE : slots[caller.slot].id;
        Failure failure =
            recorder.catalog.failure(thrown, passing != null ? passing.origin : slot.key, stopper);
        synchronized (slot.row) {
            slot.row.addErrors(1);
        }
        failure.add(1);
        if (passing != null) {
            passing.add(-1);
        }
        writeEvent(FAIL, failure.id, now, passing != null ? passing.id : 0);
        try {
            caller.detail().failure = failure;
            caller.detail().thrown = identity;
            caller.state |= Frame.REACHED;
        } catch (OutOfMemoryError full) {
            // If the exception goes further, it will seem to begin in the caller.
        }
    }
}
