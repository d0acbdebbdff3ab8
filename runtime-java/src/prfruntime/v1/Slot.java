package prfruntime.v1;

/** What one lane knows about one method. */
final class Slot {
    /** So many calls earn a row that needs no lock. */
    private static final int BUSY_CALLS = 256;

    final String probe;
    final Key key;
    /** The key's ID, one load nearer. */
    final int id;
    final int index;
    Row row;
    /** How many calls of the method are open. Only the outermost adds to its total. */
    int open;
    Sampler sampler;
    private int sharedCalls;

    Slot(String probe, Key key, int index) {
        this.probe = probe;
        this.key = key;
        this.index = index;
        id = key.id;
        row = key.row;
    }

    /** Counts a timed call in whatever kind of row the slot has. */
    void add(Lane lane, long duration, long self, boolean recursive) {
        if (row.shared && sharedCalls < BUSY_CALLS && ++sharedCalls == BUSY_CALLS) {
            Headroom.require();
            try {
                row = lane.recorder.catalog.busyRow(key, lane);
            } catch (OutOfMemoryError full) {
                sharedCalls = 0;
            }
        }
        Row target = row;
        if (target.shared) {
            synchronized (target) {
                target.add(duration, self, recursive);
            }
        } else {
            target.add(duration, self, recursive);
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
