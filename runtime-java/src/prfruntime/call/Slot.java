package prfruntime.call;

import prfruntime.file.Key;
import prfruntime.file.Row;
import prfruntime.util.Headroom;

/** What one lane knows about one method. It is small, as 100,000 waiting threads have some each. */
final class Slot {
    /** After so many calls, the lane asks for a private row, which needs no lock. */
    private static final int BUSY_CALLS = 256;

    final String probe;
    final Site site;
    /** A copy of the key's ID, which spares the fast path a load. */
    final int id;
    final int index;
    Row row;
    /** The row if it is private, and else null. */
    Row fastPathRow;
    private short sharedCalls;

    int reviews;
    /** The time of the last review, by the clock and by the lane's time inside traced calls. */
    long reviewedAt, tracedAtReview;

    Slot(Site site, int index) {
        Key key = site.key();
        this.site = site;
        this.index = index;
        probe = site.probe;
        id = key.id;
        row = key.row;
    }

    /** Counts a timed call that is ending. */
    void add(Frame frame, long duration, long self) {
        Lane lane = frame.lane;
        if (sharedCalls < BUSY_CALLS && ++sharedCalls == BUSY_CALLS) {
            try {
                Headroom.require();
                row = lane.recorder.catalog.busyRow(site.key(), lane.ownTable(), lane.id);
                fastPathRow = row.shared ? null : row;
            } catch (VirtualMachineError exhausted) {
                sharedCalls = 0;
            }
        }
        Row target = row;
        if (target.shared) {
            synchronized (target) {
                target.add(duration, self, frame.isRecursive);
            }
        } else {
            target.add(duration, self, frame.isRecursive);
        }
    }

    /** Gives the mean time of the calls in its row and the key's, with a recursion counted once. */
    long meanTime() {
        Row first = site.key().row;
        return (row.total() + (row == first ? 0 : first.total())) /
            Math.max(row.calls() + (row == first ? 0 : first.calls()), 1);
    }

    void addCpu(Frame frame, long duration, long self, long cpu, long cpuSelf) {
        synchronized (row) {
            row.addCpu(duration, self, cpu, cpuSelf, frame.isRecursive);
        }
    }

    void addError() {
        synchronized (row) {
            row.addErrors(1);
        }
    }

    /** Counts a constructor that will never be timed as failed, or with -1 takes that back. */
    void addAbandoned(int calls) {
        synchronized (row) {
            row.addUntimed(calls);
            row.addErrors(calls);
        }
    }
}
