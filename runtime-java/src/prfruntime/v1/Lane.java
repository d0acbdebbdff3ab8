package prfruntime.v1;

import java.lang.ref.WeakReference;

/**
 * One thread's way into the trace. It has one writer at a time, so the usual call takes no lock and allocates
 * nothing. This class holds only the usual cases; {@link CallStack} can do them all, and the rest.
 *
 * <p>The clock waits for the instructions before it, so each one here shows in the cost of a call. Whatever
 * is rare leaves by a call at the end, which keeps the compiler from saving registers for it on the way.
 */
final class Lane extends CallStack {
    /** What a thread-local holds: a JDK type, so that the thread does not keep our class loader alive. */
    final WeakReference<Lane> reference = new WeakReference<>(this);
    /** The ID of the virtual thread that has borrowed the lane. */
    volatile long borrower;
    WeakReference<Thread> owner;
    /** Its place among all lanes. */
    int place;
    /** For its private rows, if it has any. */
    Table table;

    Lane(Recorder recorder, int id, boolean virtual) {
        super(recorder, id, virtual);
        frames[0] = new Frame(this, 0);
    }

    /** Whether the calling thread, which has used this lane, still may. */
    boolean isMine() {
        return !virtual || borrower == Thread.currentThread().getId();
    }

    Frame enter(String probe, long control) {
        if (control == timedControl) {
            long now = System.nanoTime();
            Slot slot = knownSlot(probe);
            Frame frame = frames[depth + 1];
            if (slot != null && frame != null && hasRoom() && fitsShortEntry(slot.id, now)) {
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
        } else if (control == silentControl) {
            Slot slot = knownSlot(probe);
            Frame frame = frames[depth + 1];
            if (slot != null && frame != null && slot.skips > 0 && slot.open >= slot.silentFrom) {
                slot.row.addUntimed(1);
                slot.skips--;
                frame.mark = spent;
                frame.slot = slot.index;
                frame.state = Frame.OPEN | Frame.SILENT;
                slot.open++;
                depth++;
                return frame;
            }
        }
        return begin(probe, control, null);
    }

    void exit(Frame frame, int line) {
        int state = frame.state & ~(Frame.REACHED | Frame.DELEGATE);
        if (state == Frame.OPEN) {
            exitPlain(frame, line);
        } else if (state == (Frame.OPEN | Frame.SILENT) && frame.depth == depth && isMine()) {
            Slot slot = slots[frame.slot];
            spent = frame.mark + slot.estimate;
            frame.state = 0;
            slot.open--;
            depth--;
        } else if ((state & ~Frame.HIDES) == (Frame.OPEN | Frame.TENTATIVE)) {
            exitTentative(frame, line);
        } else {
            end(frame, line, null);
        }
    }

    private void exitPlain(Frame frame, int line) {
        long now = System.nanoTime();
        Slot slot = slots[frame.slot];
        if (slot.plainRow != null && frame.depth == depth && isMine() && hasRoom() && fitsShortExit(now)) {
            writeShortExit(line, now);
            tally(frame, slot, now);
        } else {
            end(frame, line, null);
        }
    }

    private void exitTentative(Frame frame, int line) {
        long now = System.nanoTime();
        Slot slot = slots[frame.slot];
        if (slot.plainRow != null && frame.depth == depth && isMine() && now - time >= 0 &&
            now - frame.start < recorder.threshold()) {
            discard(frame, now);
            tally(frame, slot, now);
        } else {
            end(frame, line, null);
        }
    }

    /** The histogram comes last: its address is known late, and loads after a store there would wait. */
    private void tally(Frame frame, Slot slot, long now) {
        long duration = now - frame.start;
        long self = frame.mark + duration - spent;
        spent += self;
        frame.state = 0;
        depth--;
        try {
            slot.plainRow.add(duration, self, --slot.open > 0);
        } catch (VirtualMachineError exhausted) {
            spent -= self;
            frame.state = Frame.OPEN | Frame.WRITTEN;
            depth++;
            slot.open++;
            throw exhausted;
        }
    }
}
