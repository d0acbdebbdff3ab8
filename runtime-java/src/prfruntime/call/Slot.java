package prfruntime.call;

import prfruntime.file.Key;
import prfruntime.file.Row;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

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
    @OutOfLine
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

    /**
     * Estimates the mean time of the lane's calls. A recursion counts once, with {@code openTime} for the one
     * that is going on. The first calls are among those of other lanes, in the key's row.
     */
    long meanTime(long openTime) {
        Row first = site.key().row;
        long firstCalls = Math.max(first.calls(), 1);
        if (row == first) {
            return (first.total() + openTime) / firstCalls;
        }
        return (first.total() / firstCalls * BUSY_CALLS + row.total() + openTime) /
            (BUSY_CALLS + row.calls());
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
