package prfruntime.v1;

/**
 * A part of the runtime that few programs need. It loads on first use, on a helper thread, as start-up does.
 */
abstract class LatePart implements Runnable {
    private boolean requested;
    private volatile Thread loader;
    private volatile boolean isLate;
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
            requested = true;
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
        for (long waited = 0; !loaded && !isLate;) {
            waited += Prf.pause();
            if (waited > Prf.PATIENCE_NANOS) {
                isLate = true;
            }
        }
        return loaded;
    }
}
