package prfruntime.v1;

import java.lang.reflect.Method;

/** The calling thread's CPU time. It comes by reflection, since a JVM may lack {@code java.management}. */
final class CpuClock implements Runnable {
    private static final long PATIENCE_NANOS = 3_000_000_000L;
    /** Reflection generates classes after so many calls, which must not happen on a full stack. */
    private static final int WARM_UP_CALLS = 200;

    private final Object[] noArguments = {};
    private Object bean;
    private Method getter;
    private boolean requested;
    private volatile long deadline;
    private volatile boolean loaded;

    /** Nanoseconds, or -1 where the JVM does not say. */
    long read() {
        if (!loaded && !awaitLoading()) {
            return -1;
        }
        try {
            return getter == null ? -1 : (Long)getter.invoke(bean, noArguments);
        } catch (ReflectiveOperationException | RuntimeException | OutOfMemoryError unavailable) {
            return -1;
        }
    }

    /** For a clock that is switched on while we run. It loads on a helper thread, as start-up does. */
    private boolean awaitLoading() {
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
                Prf.helper(this).start();
            } catch (RuntimeException | OutOfMemoryError failure) {
                loaded = true;
            }
        }
        while (!loaded && System.nanoTime() - deadline < 0) {
            Thread.yield();
        }
        return loaded;
    }

    /** Loads the clock. */
    @Override
    public void run() {
        try {
            bean = Class.forName("java.lang.management.ManagementFactory")
                       .getMethod("getThreadMXBean")
                       .invoke(null);
            Method found =
                Class.forName("java.lang.management.ThreadMXBean").getMethod("getCurrentThreadCpuTime");
            for (int i = 0; i < WARM_UP_CALLS; i++) {
                found.invoke(bean, noArguments);
            }
            getter = found;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException | OutOfMemoryError missing) {
            Warning.print("this JVM gives no CPU time", missing);
        } finally {
            loaded = true;
        }
    }
}
