package prfruntime.call;

import prfruntime.contract.ControlWord;
import prfruntime.file.Key;
import prfruntime.file.Row;
import prfruntime.util.Headroom;

/** What one lane knows about one method. It is small, as 100,000 waiting threads have some each. */
final class Slot {
    /** After so many calls, the lane asks for a private row, which needs no lock. */
    private static final int BUSY_CALLS = 256;

    final String probe;
    final Key key;
    /** A copy of the key's ID, which spares the fast path a load. */
    final int id;
    final int index;
    /** How many calls of the method are open. Only the outermost adds to its total. */
    int open;
    Row row;
    /** The row if it is private and no sampler has to see the calls, and else null. */
    Row fastPathRow;
    private short sharedCalls;

    Sampler sampler;
    /** So many more calls may be muted before the next sample. */
    int skips;
    /**
     * A call is muted only inside so many others of the method. That is 1 for a recursive method, whose
     * outermost call holds all of its time.
     */
    byte mutedFrom;
    /** The estimated duration of a muted call. */
    int estimate;

    Slot(String probe, Key key, int index) {
        this.probe = probe;
        this.key = key;
        this.index = index;
        id = key.id;
        row = key.row;
    }

    /** Follows {@code prf.adaptive}, which may change at any time. */
    void adapt(long control, CallStack lane) {
        if ((control & ControlWord.ADAPTIVE) != 0) {
            if (sampler == null && !row.shared) {
                sampler = new Sampler(this, lane);
                fastPathRow = null;
            }
        } else if (sampler != null) {
            sampler.stop();
            if (open == 0) {
                sampler = null;
                fastPathRow = row;
            }
        }
    }

    boolean isMuted() {
        return sampler != null && sampler.isMuted && open >= mutedFrom;
    }

    /** Counts a timed call that is ending. */
    void add(Lane lane, long duration, long self, long now) {
        if (sharedCalls < BUSY_CALLS && ++sharedCalls == BUSY_CALLS) {
            try {
                Headroom.require();
                row = lane.recorder.catalog.busyRow(key, lane.table, lane.id);
                lane.table = row.shared ? lane.table : row.table;
                fastPathRow = row.shared ? null : row;
            } catch (VirtualMachineError exhausted) {
                sharedCalls = 0;
            }
        }
        lane.timedCalls++;
        if (sampler != null) {
            sampler.observe(duration, 1, now);
        }
        Row target = row;
        if (target.shared) {
            synchronized (target) {
                target.add(duration, self, open > 1);
            }
        } else {
            target.add(duration, self, open > 1);
        }
    }

    void addCpu(long duration, long self, long cpu, long cpuSelf) {
        synchronized (row) {
            row.addCpu(duration, self, cpu, cpuSelf, open > 1);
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
