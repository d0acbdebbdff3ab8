package prfruntime.v1;

/**
 * A constructor cannot see its super() or this() throw, so it is marked while it is inside that call.
 *
 * <p>If any call but its delegate begins meanwhile, the constructor may be long gone. It is then set aside
 * and counted as failed, without a duration, and the call nests under its caller. If it resumes after all,
 * that is taken back. Only its token refers to it in between, so a loop of failures leaves nothing behind.
 */
final class Constructors {
    /** What a constructor that is set aside needs to come back. */
    static final class Absence {
        /** The constructor that delegated to it, set aside too. */
        Frame outer;
        long callerCallees;
        long callerCpuCallees;
        int block;
        long sequence;
        int record;
    }

    private Constructors() {}

    static void delegate(Lane lane, Frame frame, int constructor) {
        if (frame.is(Frame.OPEN) && lane.isMine()) {
            if (lane.depth != frame.depth) {
                lane.catchUp();
                lane.unwindTo(frame.depth, lane.now(), null);
            }
            frame.delegate = constructor;
            frame.state |= Frame.DELEGATING;
            if (!frame.is(Frame.SILENT)) {
                int calls = 1;
                while (lane.frames[frame.depth - calls + 1].is(Frame.DELEGATE)) {
                    calls++;
                }
                lane.markDelegating(calls);
            }
        }
    }

    /** A call begins under a delegating constructor. Returns the state that this adds to the call. */
    static int admit(Lane lane, Slot slot) {
        Frame caller = lane.frames[lane.depth];
        if (!caller.is(Frame.DELEGATED) && caller.delegate == slot.key.nameHash) {
            return Frame.DELEGATE;
        }
        setAside(lane, true);
        return 0;
    }

    /** Takes the innermost call off the stack, and those that delegated to it. */
    static void setAside(Lane lane, boolean mayResume) {
        Headroom.requirePlenty();
        do {
            Frame frame = lane.frames[lane.depth];
            Frame caller = lane.frames[lane.depth - 1];
            Frame successor = mayResume ? new Frame(lane, lane.depth) : frame;
            Absence absence = mayResume ? frame.detail().absence = new Absence() : null;
            Slot slot = lane.slots[frame.slot];
            lane.reveal(lane.now());
            lane.keepEntries();
            lane.makeRoom();
            if (frame.is(Frame.HIDES)) {
                lane.writeCallees(frame.callees, lane.time);
            }
            if (mayResume) {
                absence.outer = frame.is(Frame.DELEGATE) ? caller : null;
                absence.callerCallees = caller.callees;
                absence.callerCpuCallees = caller.is(Frame.CPU) ? caller.detail().cpuCallees : 0;
                absence.block = lane.block;
                absence.sequence = lane.recorder.file.bytes.getLong(lane.block + Blocks.SEQUENCE);
                absence.record = lane.position;
                lane.absentRoots += lane.depth == 1 ? 1 : 0;
            }
            lane.writeEvent(EventWriter.ASIDE, 0, lane.time, 0);
            slot.addAbandoned(1);
            caller.callees += frame.callees;
            if (caller.is(Frame.CPU) && frame.is(Frame.CPU)) {
                caller.detail().cpuCallees += frame.detail().cpuCallees;
            }
            frame.state = mayResume ? frame.state | Frame.ASIDE : 0;
            slot.open--;
            lane.frames[lane.depth--] = successor;
        } while (mayResume && lane.frames[lane.depth].is(Frame.DELEGATING));
    }

    static void resume(Lane lane, Frame frame) {
        if (!frame.is(Frame.DELEGATING) || !lane.isMine()) {
            return;
        }
        if (frame.is(Frame.ASIDE)) {
            Headroom.requirePlenty();
            lane.catchUp();
            bringBack(lane, frame);
        } else if (lane.depth != frame.depth) {
            lane.catchUp();
            lane.unwindTo(frame.depth, lane.now(), null);
        }
        frame.state &= ~(Frame.DELEGATING | Frame.DELEGATED);
        lane.markDelegating(0);
    }

    /** What its caller was charged for in its absence happened inside the constructor after all. */
    private static void bringBack(Lane lane, Frame frame) {
        Absence absence = frame.detail().absence;
        if (absence.outer != null && absence.outer.is(Frame.ASIDE)) {
            bringBack(lane, absence.outer);
        }
        long now = lane.now();
        lane.unwindTo(frame.depth - 1, now, null);
        Frame caller = lane.frames[lane.depth];
        Slot slot = lane.slots[frame.slot];
        lane.makeRoom();
        if (caller.is(Frame.HIDES)) {
            lane.writeCallees(caller.callees, now);
        }
        if (absence.block != 0) {
            synchronized (TraceFile.LOCK) {
                lane.recorder.blocks.amend(absence.block, absence.sequence, absence.record + 4, 1);
            }
        }
        frame.callees = caller.callees - absence.callerCallees;
        caller.callees = absence.callerCallees;
        if (caller.is(Frame.CPU) && frame.is(Frame.CPU)) {
            frame.detail().cpuCallees = caller.detail().cpuCallees - absence.callerCpuCallees;
            caller.detail().cpuCallees = absence.callerCpuCallees;
        }
        lane.write(EventWriter.RESUME, slot.id, frame.start, frame.callees);
        slot.addAbandoned(-1);
        frame.detail().absence = null;
        frame.state &= ~Frame.ASIDE;
        lane.absentRoots -= frame.depth == 1 ? 1 : 0;
        slot.open++;
        lane.frames[++lane.depth] = frame;
    }
}
