package prfruntime.call;

import prfruntime.file.Failure;

/**
 * An open call, and its token. A lane reuses one frame for each depth. The fields that every call sets are
 * primitives, which need no collector barrier.
 */
public final class Frame extends Token {
    static final int OPEN = 1;
    /** An exception from a callee has reached it. */
    static final int REACHED = 1 << 1;
    /** Some of its callees left no events. */
    static final int HIDES = 1 << 2;
    static final int CPU = 1 << 3;
    /** Its entry event is taken back if it stays under the threshold. */
    static final int TENTATIVE = 1 << 4;
    /** It was counted on entry, and has no entry event. */
    static final int SILENT = 1 << 5;
    /** Silent, but timed. */
    static final int SAMPLE = 1 << 6;
    /** A constructor inside super() or this(). */
    static final int DELEGATING = 1 << 7;
    /** The constructor that it delegates to has been entered. */
    static final int DELEGATED = 1 << 8;
    /** The constructor that its caller delegates to. */
    static final int DELEGATE = 1 << 9;
    /** A delegating constructor that was taken off the stack, as it may have ended unseen. */
    static final int ASIDE = 1 << 10;
    /** It has ended, but the stack or the heap was too full to record that. */
    static final int OVERDUE = 1 << 11;
    /** It is in the totals, though its end was then cut short by a full stack. */
    static final int COUNTED = 1 << 12;
    /** The outermost call of a virtual thread, whose end gives the lane back. */
    static final int BORROWS = 1 << 13;
    /** Its end is in the events, but a full stack then kept it from the totals. */
    static final int WRITTEN = 1 << 14;
    /** Its entry event comes with a request. */
    static final int OF_REQUEST = 1 << 15;

    final Lane lane;
    final int depth;
    int slot;
    int state;
    /** While delegating: the name hash of the constructor that it calls. */
    int delegate;
    long start;
    /** The name that its thread had when it began. It is stored only if it differs from the last call's. */
    String threadName;
    /** The lane's {@code spent} when it began. */
    long mark;
    /** While tentative: where its events begin. */
    int rewindTo;
    /** While overdue: how it ended. */
    int line;
    Throwable thrown;
    private Detail detail;

    /** What only some calls need; apart, so that 100,000 waiting threads stay small. */
    static final class Detail {
        long cpuStart;
        long cpuMark;
        /** Reached: by what, and that exception's identity hash. */
        Failure failure;
        int thrown;
        Constructors.Absence absence;
        Request request;
    }

    Frame(Lane lane, int depth) {
        this.lane = lane;
        this.depth = depth;
    }

    boolean is(int flags) {
        return (state & flags) != 0;
    }

    Detail detail() {
        if (detail == null) {
            detail = new Detail();
        }
        return detail;
    }

    // These two handlers are alike because they can make no call.

    @Override
    public void exit(int returnLine) {
        try {
            lane.exit(this, returnLine & 0xffff);
        } catch (VirtualMachineError exhausted) {
            if ((state & (OPEN | ASIDE)) == OPEN) {
                state |= OVERDUE;
                line = returnLine & 0xffff;
                lane.overdue = this;
                lane.timedControl = lane.silentControl = CallStack.NEVER;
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
                lane.timedControl = lane.silentControl = CallStack.NEVER;
            }
        }
    }

    /** Counts the call as an error, though it will return normally. */
    public void countError() {
        lane.slots[slot].addError();
    }

    /** The constructor is about to call the one whose name has that hash, as super() or this(). */
    public void delegateTo(int constructor) {
        Constructors.delegate(this, constructor);
    }

    public void resume() {
        Constructors.resume(this);
    }
}
