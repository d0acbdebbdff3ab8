package prfruntime.call;

import prfruntime.file.Control;
import prfruntime.file.Key;
import prfruntime.file.Row;
import prfruntime.util.Headroom;

/** What one lane knows about one method. It is small, as 100,000 waiting threads have some each. */
final class Slot {
    /** So many calls earn a row that needs no lock. */
    private static final int BUSY_CALLS = 256;

    final String probe;
    final Key key;
    /** The key's ID, one load nearer. */
    final int id;
    final int index;
    /** How many calls of the method are open. Only the outermost adds to its total. */
    int open;
    Row row;
    /** The row, if it is private and no sampler has to see the calls. */
    Row plainRow;
    private short sharedCalls;

    Sampler sampler;
    /** So many more calls may be silent before the next sample. */
    int skips;
    /** 1 for a recursive method: its outermost call holds all of its time, and so is always timed. */
    byte silentFrom;
    /** The duration of a silent call. */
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
        if ((control & Control.ADAPTIVE) != 0) {
            if (sampler == null && !row.shared) {
                sampler = new Sampler(this, lane);
                plainRow = null;
            }
        } else if (sampler != null) {
            sampler.stop();
            if (open == 0) {
                sampler = null;
                plainRow = row;
            }
        }
    }

    boolean isSilent() {
        return sampler != null && sampler.silent && open >= silentFrom;
    }

    /** Counts a timed call that is ending. */
    void add(Lane lane, long duration, long self, long now) {
        if (sharedCalls < BUSY_CALLS && ++sharedCalls == BUSY_CALLS) {
            try {
                Headroom.require();
                row = lane.recorder.catalog.busyRow(key, lane.table, lane.id);
                lane.table = row.shared ? lane.table : row.table;
                plainRow = row.shared ? null : row;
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
