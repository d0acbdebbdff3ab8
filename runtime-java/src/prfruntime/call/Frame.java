package prfruntime.call;

import prfruntime.file.Key;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;

/**
 * An open call, and its token. A lane reuses one frame for each depth. The fields that every call sets are
 * primitives, which need no collector barrier.
 */
public final class Frame extends Token {
    static final int OPEN = 1;
    /** An exception from a callee has reached the call. */
    static final int CALLEE_THREW = 1 << 1;
    /** Some of the call's callees left no events. */
    static final int HIDES_CALLEES = 1 << 2;
    /** The call's CPU time is measured too. */
    static final int CPU = 1 << 3;
    /** The entry event is taken back if the call stays under the threshold. */
    static final int TENTATIVE = 1 << 4;
    /** The call is in the tree of paths, though its end was then cut short by a full stack. */
    static final int IN_PATHS = 1 << 5;
    /** The call is a constructor that is inside super() or this(). */
    static final int DELEGATING = 1 << 7;
    /** The constructor that the call delegates to has been entered. */
    static final int DELEGATED = 1 << 8;
    /** The call is the constructor that its caller delegates to. */
    static final int DELEGATE = 1 << 9;
    /** The call is a delegating constructor that was taken off the stack, as it may have ended unseen. */
    static final int ASIDE = 1 << 10;
    /** The call has ended, but the stack or the heap was too full to record that. */
    static final int OVERDUE = 1 << 11;
    /** The call is in the totals, though its end was then cut short by a full stack. */
    static final int IN_TOTALS = 1 << 12;
    /** The call is a virtual thread's outermost, so its end gives the lane back. */
    static final int BORROWS = 1 << 13;
    /** The call's end is in the events, but a full stack then kept it from the totals. */
    static final int IN_EVENTS = 1 << 14;
    /** The entry event comes with a request. */
    static final int OF_REQUEST = 1 << 15;

    final Lane lane;
    final int depth;
    int slot;
    /** See {@link Paths}. */
    int path;
    /** See {@link Edge}. It is 0 if the lane has none for the path. */
    int tally;
    /** The ID of the method's key. */
    int key;
    /** Whether the call is inside another of its method. Only the outermost adds to the method's total. */
    boolean isRecursive;
    /** The site and the caller's path for which those fields were set, or 0. A loop then needs no search. */
    long edge;
    int state;
    /** The name hash of the constructor that a delegating call is calling. */
    int delegate;
    long start;
    /** The thread's name when the call began. It is stored only if it differs from the last call's. */
    String threadName;
    /** The lane's {@code spent} when the call began. */
    long mark;
    /** The position at which a tentative call's events begin. */
    int rewindTo;
    /** An overdue call ended at this line, or with this exception. */
    int line;
    Throwable thrown;
    private FrameDetail detail;

    Frame(Lane lane, int depth) {
        this.lane = lane;
        this.depth = depth;
    }

    /** Sets the frame for a call along an edge, unless that is null. */
    boolean follow(Edge known, long name) {
        if (known == null) {
            return false;
        }
        slot = known.slot;
        path = known.path;
        tally = known.tally;
        key = known.key;
        isRecursive = known.isRecursive;
        edge = name;
        return true;
    }

    boolean is(int flags) {
        return (state & flags) != 0;
    }

    FrameDetail detail() {
        if (detail == null) {
            detail = new FrameDetail();
        }
        return detail;
    }

    @Override
    public void exit(int returnLine) {
        exit(this, returnLine);
    }

    // These two handlers repeat each other because on a full stack they can make no call.

    /** Ends any call normally, by way of a method that is too long to be inlined. */
    public static void exit(Token call, int returnLine) {
        try {
            Lane.exit(call, returnLine & 0xffff);
        } catch (VirtualMachineError exhausted) {
            Frame frame = call instanceof Frame ? (Frame)call : null;
            if (frame != null && (frame.state & (OPEN | ASIDE)) == OPEN) {
                frame.state |= OVERDUE;
                frame.line = returnLine & 0xffff;
                frame.lane.overdue = frame;
                frame.lane.timedControl = CallStack.DISABLED;
            }
        }
    }

    @Override
    public void fail(Throwable exception) {
        try {
            lane.end(this, 0, exception);
        } catch (VirtualMachineError exhausted) {
            if ((state & (OPEN | ASIDE)) == OPEN) {
                state |= OVERDUE;
                thrown = exception;
                lane.overdue = this;
                lane.timedControl = CallStack.DISABLED;
            }
        }
    }

    public int keyId() {
        return lane.slots[slot].id;
    }

    /**
     * Gives the open call that this one is inside of, or null if there is none or it begins a request's
     * part.
     */
    public Frame callerInRequest() {
        Frame caller = lane.frames[depth - 1];
        return depth == 1 || caller.is(OF_REQUEST) ? null : caller;
    }

    /** Stands for the call's lane in a set of lanes. */
    public long laneBit() {
        return 1L << lane.id;
    }

    /** Offers a call that ends to the trace's kept calls, and gives its record there, or 0. */
    public int keepIfSlow(long end, long request, long otherLanes) {
        Key key = lane.slots[slot].site.key();
        if (end - start <= key.keptFrom) {
            return 0;
        }
        Headroom.require();
        synchronized (TraceFile.LOCK) {
            return lane.recorder.blocks.kept.offer(lane.recorder.catalog, key, start, end - start,
                                                   lane.threadId, request, otherLanes | laneBit());
        }
    }

    /** Counts the call as an error, though it will return normally. */
    public void countError() {
        lane.slots[slot].addError();
        lane.recorder.paths.addErrors(path, 1);
    }

    @Override
    public void delegateTo(int constructor) {
        Constructors.delegate(this, constructor);
    }

    @Override
    public void resume() {
        Constructors.resume(this);
    }
}
