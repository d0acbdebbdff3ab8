package prfruntime.call;

import prfruntime.file.Table;

/**
 * Records the calls of one thread at a time, so the usual call takes no lock and allocates nothing. This
 * class holds the fast paths. {@link CallStack} is the slow path, which handles every case.
 *
 * <p>The clock waits for the instructions before it, so each one here shows in the cost of a call. Whatever
 * is rare leaves by a call at the end, which keeps the compiler from saving registers for it on the way.
 */
final class Lane extends CallStack {
    /** The ID of the virtual thread that has borrowed the lane. */
    volatile long borrower;
    /** The thread that has the lane, or had it last. */
    ThreadState owner;
    /** The lane's index in the list of all lanes. */
    int place;
    /** The table of the lane's private rows, or null if it has none. */
    Table table;

    Lane(Recorder recorder, int id, boolean virtual) {
        super(recorder, id, virtual);
        frames[0] = new Frame(this, 0);
    }

    /** Tells whether the calling thread, which has used this lane before, may still use it. */
    boolean isMine() {
        return !virtual || borrower == Thread.currentThread().getId();
    }

    Frame enter(String probe, long control) {
        String name = Thread.currentThread().getName();
        if (control == timedControl) {
            long now = System.nanoTime();
            Slot slot = knownSlot(probe);
            Frame frame = frames[depth + 1];
            if (slot != null && frame != null && name == threadName && hasRoom() &&
                fitsShortEntry(slot.id, now)) {
                if (frame.threadName != name) {
                    frame.threadName = name;
                }
                if (timedState != Frame.OPEN) {
                    frame.rewindTo = rewindPoint();
                }
                writeShortEntry(slot.id, now);
                frame.start = now;
                frame.mark = spent;
                frame.slot = slot.index;
                frame.state = timedState;
                slot.open++;
                depth++;
                return frame;
            }
        } else if (control == mutedControl) {
            Slot slot = knownSlot(probe);
            Frame frame = frames[depth + 1];
            if (slot != null && frame != null && frame.threadName == name && slot.skips > 0 &&
                slot.open >= slot.mutedFrom) {
                slot.row.addUntimed(1);
                slot.skips--;
                frame.mark = spent;
                frame.slot = slot.index;
                frame.state = Frame.OPEN | Frame.MUTED;
                slot.open++;
                depth++;
                return frame;
            }
        }
        return begin(probe, control, null);
    }

    /**
     * This is one method on purpose: HotSpot inlines none of over 325 bytes. Split in three, it can be
     * inlined at each return of each traced method, and a whole application took up to two thirds longer to
     * compile.
     */
    void exit(Frame frame, int line) {
        int state = frame.state & ~(Frame.CALLEE_THREW | Frame.DELEGATE);
        if (state == (Frame.OPEN | Frame.MUTED) && frame.depth == depth && isMine()) {
            Slot slot = slots[frame.slot];
            spent = frame.mark + slot.estimate;
            frame.state = 0;
            slot.open--;
            depth--;
            return;
        }
        if (state != Frame.OPEN && (state & ~Frame.HIDES_CALLEES) != (Frame.OPEN | Frame.TENTATIVE)) {
            end(frame, line, null);
            return;
        }
        long now = System.nanoTime();
        Slot slot = slots[frame.slot];
        long duration = now - frame.start;
        boolean isUsual = slot.fastPathRow != null && frame.depth == depth && isMine();
        if (isUsual && state == Frame.OPEN && hasRoom() && fitsShortExit(now)) {
            writeShortExit(line, now);
        } else if (isUsual && state != Frame.OPEN && now - time >= 0 && duration < recorder.threshold()) {
            discard(frame, now);
        } else {
            end(frame, line, null);
            return;
        }
        long self = frame.mark + duration - spent;
        spent += self;
        frame.state = 0;
        depth--;
        // The histogram comes last: its address is known late, and loads after a store there would wait.
        try {
            slot.fastPathRow.add(duration, self, --slot.open > 0);
        } catch (VirtualMachineError exhausted) {
            spent -= self;
            frame.state = Frame.OPEN | Frame.IN_EVENTS;
            depth++;
            slot.open++;
            throw exhausted;
        }
    }
}
