package prfruntime.layer.process;

import prfruntime.layer.Handler;
import prfruntime.layer.Layers;
import prfruntime.layer.Point;
import prfruntime.util.Types;

/**
 * Records the process's start when the first of its points is reached. It records the stop only where a
 * shutdown hook cannot keep an application's class loader alive.
 */
final class ProcessHandler extends Handler implements Runnable {
    private static final Point STARTED = Point.withoutSite("process", 0x8ffe, 0, "process started", 0);
    private static final Point STOPPING = Point.withoutSite("process", 0x8fff, 0, "process stopping", 0);

    static {
        register("process.start", new ProcessHandler());
    }

    /** It is null until the start is recorded. */
    private Layers layers;

    @Override
    protected void reached(Layers layers) {
        synchronized (this) {
            if (this.layers != null) {
                return;
            }
            this.layers = layers;
        }
        layers.mark(STARTED, null);
        try {
            // The JDK patch is a host without a loader. The hook would then hold only the thread's.
            ClassLoader host = Types.hostLoader();
            ClassLoader held = host != null ? host : Thread.currentThread().getContextClassLoader();
            if (held == ClassLoader.getSystemClassLoader()) {
                Runtime.getRuntime().addShutdownHook(new Thread(this, "prf-stop"));
            }
        } catch (IllegalStateException | SecurityException refused) {
            // The JVM is stopping already, or a security manager forbids the hook.
        }
    }

    @Override
    protected boolean applies(Object receiver, Object first) {
        return false;
    }

    @Override
    public void run() {
        layers.mark(STOPPING, null);
    }
}
