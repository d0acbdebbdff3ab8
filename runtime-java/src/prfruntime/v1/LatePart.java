package prfruntime.v1;

/**
 * A part of the runtime that few programs need. It loads on first use, on a helper thread, as start-up does.
 */
abstract class LatePart implements Runnable {
    private static final long PATIENCE_NANOS = 3_000_000_000L;

    private boolean requested;
    private volatile Thread loader;
    private volatile long deadline;
    private volatile boolean loaded;

    /** Must not throw. */
    abstract void load();

    @Override
    public final void run() {
        try {
            load();
        } finally {
            loaded = true;
            loader = null;
        }
    }

    /** Whether loading is over, well or badly. It waits for that a bounded time. */
    final boolean isReady() {
        return loaded || (Thread.currentThread() != loader && await());
    }

    private boolean await() {
        Headroom.requirePlenty();
        boolean first;
        synchronized (this) {
            first = !requested;
            if (first) {
                deadline = System.nanoTime() + PATIENCE_NANOS;
                requested = true;
            }
        }
        if (first) {
            try {
                Thread helper = Prf.helper(this);
                loader = helper;
                helper.start();
            } catch (RuntimeException | OutOfMemoryError failure) {
                loaded = true;
            }
        }
        while (!loaded && System.nanoTime() - deadline < 0) {
            Prf.pause();
        }
        return loaded;
    }
}
