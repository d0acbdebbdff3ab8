package prfruntime.call;

/**
 * A thread that may be inside a traced call, as another thread sees it. Its lane changes meanwhile, so what
 * this gives may be torn, and reading it may throw an unchecked exception.
 */
public final class BusyThread {
    public final Thread thread;
    /** It is null if the thread is in no timed call. */
    private final Lane lane;
    private long[] starts = new long[0];

    public BusyThread(Thread thread) {
        this(thread, null);
    }

    BusyThread(Thread thread, Lane lane) {
        this.thread = thread;
        this.lane = lane;
    }

    /** Gives the ID that the thread's events have, or 0. */
    public long id() {
        return lane == null ? 0 : lane.threadId;
    }

    public boolean isVirtual() {
        return lane != null && lane.virtual;
    }

    /** Tells whether no timed call has begun or ended on it since that time. */
    public boolean isQuietSince(long time) {
        return lane == null || lane.time - time < 0;
    }

    /** Gives the timed calls that are open, outermost first. */
    public Site[] openCalls() {
        Site[] sites = new Site[lane == null || lane.owner.get() != thread ? 0 : lane.depth];
        starts = new long[sites.length];
        for (int i = 0; i < sites.length; i++) {
            Frame frame = lane.frames[i + 1];
            starts[i] = frame.start;
            sites[i] = lane.slots[frame.slot].site;
        }
        return sites;
    }

    /** Gives how many of those are still open. */
    public int stillOpen() {
        int count = 0;
        while (count < starts.length && count < lane.depth && lane.frames[count + 1].start == starts[count]) {
            count++;
        }
        return count;
    }

    /** Charges a pause of the JVM, which lay between those times, to the call that it interrupted. */
    public void chargePause(long since, long until, long nanos) {
        if (lane != null) {
            // The collectors count whole milliseconds.
            long least = nanos - nanos / 8 - 1_000_000;
            LaneDetail gap = lane.detail;
            boolean hasMovedOn =
                gap != null && until - lane.time < least && gap.gapEnd - since > 0 && gap.gapLength >= least;
            int path = hasMovedOn ? gap.gapPath : lane.frames[lane.depth].path;
            if (path != 0) {
                lane.recorder.paths.addPause(path, nanos);
            }
        }
    }
}
