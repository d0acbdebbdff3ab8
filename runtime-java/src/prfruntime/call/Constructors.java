package prfruntime.call;

import prfruntime.file.Blocks;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;

/**
 * A constructor cannot see its super() or this() throw, so it is marked while it is inside that call.
 *
 * <p>If any call but its delegate begins meanwhile, the constructor may be long gone. It is then set aside
 * and counted as failed, without a duration, and the call nests under its caller. If it resumes after all,
 * that is taken back. Only its token refers to it in between, so a loop of failures leaves nothing behind.
 */
final class Constructors {
    private Constructors() {}

    static void delegate(Frame frame, int constructor) {
        Lane lane = frame.lane;
        if (frame.is(Frame.OPEN) && lane.isMine()) {
            lane.disableFastPaths();
            makeInnermost(lane, frame);
            frame.delegate = constructor;
            frame.state |= Frame.DELEGATING;
            lane.slots[frame.slot].site.delegates = true;
            int calls = 1;
            while (lane.frames[frame.depth - calls + 1].is(Frame.DELEGATE)) {
                calls++;
            }
            lane.markDelegating(calls);
        }
    }

    private static void makeInnermost(Lane lane, Frame frame) {
        if (lane.depth != frame.depth) {
            lane.endOverdue();
            lane.unwindTo(frame.depth, lane.now(), null);
        }
    }

    /** A call begins under a delegating constructor. Returns the state that this adds to the call. */
    static int admit(CallStack lane, Slot slot) {
        Frame caller = lane.frames[lane.depth];
        if (!caller.is(Frame.DELEGATED) && caller.delegate == slot.site.description.nameHash) {
            return Frame.DELEGATE;
        }
        Headroom.requirePlenty();
        while (lane.frames[lane.depth].is(Frame.DELEGATING)) {
            setAside(lane, true);
        }
        return 0;
    }

    /** Takes the innermost call off the stack. The time in its callees so far falls to its caller. */
    static void setAside(CallStack lane, boolean mayResume) {
        Headroom.require();
        Frame frame = lane.frames[lane.depth];
        Frame successor = mayResume ? new Frame(frame.lane, lane.depth) : frame;
        FrameDetail detail = mayResume ? frame.detail() : null;
        Slot slot = lane.slots[frame.slot];
        lane.keepEntries();
        lane.makeRoom();
        if (frame.is(Frame.HIDES_CALLEES)) {
            lane.writeCallees(lane.callees(lane.depth), lane.time);
        }
        if (mayResume) {
            detail.outer = frame.is(Frame.DELEGATE) ? lane.frames[lane.depth - 1] : null;
            detail.block = lane.block;
            detail.sequence = lane.recorder.file.bytes.getLong(lane.block + Blocks.SEQUENCE);
            detail.record = lane.position;
            lane.absentRoots += lane.depth == 1 ? 1 : 0;
        }
        lane.writeEvent(EventWriter.ASIDE, 0, lane.time, 0);
        slot.addAbandoned(1);
        lane.recorder.paths.addAbandoned(frame.path, 1);
        frame.state = mayResume ? frame.state | Frame.ASIDE : 0;
        lane.frames[lane.depth--] = successor;
    }

    static void resume(Frame frame) {
        Lane lane = frame.lane;
        if (!frame.is(Frame.DELEGATING) || !lane.isMine()) {
            return;
        }
        lane.disableFastPaths();
        if (frame.is(Frame.ASIDE)) {
            Headroom.requirePlenty();
            lane.endOverdue();
            bringBack(lane, frame);
        }
        makeInnermost(lane, frame);
        frame.state &= ~(Frame.DELEGATING | Frame.DELEGATED);
        lane.markDelegating(0);
        lane.enableFastPaths();
    }

    /** The calls made in its absence happened inside it after all; its mark makes them its callees again. */
    private static void bringBack(Lane lane, Frame frame) {
        FrameDetail detail = frame.detail();
        if (detail.outer != null && detail.outer.is(Frame.ASIDE)) {
            bringBack(lane, detail.outer);
        }
        long now = lane.now();
        lane.unwindTo(frame.depth - 1, now, null);
        Slot slot = lane.slots[frame.slot];
        lane.nameEntry(frame.threadName);
        lane.makeRoom();
        if (lane.frames[lane.depth].is(Frame.HIDES_CALLEES)) {
            lane.writeCallees(lane.callees(lane.depth), now);
        }
        if (detail.block != 0) {
            synchronized (TraceFile.LOCK) {
                lane.recorder.blocks.amend(detail.block, detail.sequence, detail.record + 4, 1);
            }
        }
        lane.write(EventWriter.RESUME, slot.id, frame.start, lane.spent - frame.mark);
        slot.addAbandoned(-1);
        lane.recorder.paths.addAbandoned(frame.path, -1);
        detail.outer = null;
        frame.state &= ~Frame.ASIDE;
        lane.absentRoots -= frame.depth == 1 ? 1 : 0;
        lane.frames[++lane.depth] = frame;
    }
}
