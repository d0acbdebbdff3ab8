package prfruntime.contract;

/** What a thread was doing when its stack was sampled. The trace stores these numbers. */
public final class SampleState {
    public static final int RUNNING = 0;
    /** The thread could run, but more threads could than there are cores. */
    public static final int READY = 1;
    /** The thread was blocked on a monitor. */
    public static final int BLOCKED = 2;
    /** The thread was parked, asleep or in Object.wait. */
    public static final int WAITING = 3;
    /** The thread was in a call to a file, a socket or a pipe. */
    public static final int IO = 4;
    /** The whole JVM stood still. This is no state of one thread, and stack frames have no time for it. */
    public static final int PAUSED = 5;

    private SampleState() {}
}
