package prfruntime.call;

import java.lang.reflect.Method;
import prfruntime.file.Mapping;
import prfruntime.file.TraceFile;
import prfruntime.util.Errand;
import prfruntime.util.Warning;

/** Reads the calling thread's CPU time. It uses reflection, since a JVM may lack {@code java.management}. */
final class CpuClock extends Errand {
    /** Reflection generates classes after so many calls, which must not happen on a full stack. */
    private static final int WARM_UP_CALLS = 200;

    private Object bean;
    private Method getter;

    CpuClock() {
        super(USUAL_PATIENCE_NANOS);
    }

    /** Gives nanoseconds, or -1 where the JVM does not say. */
    long read() {
        if (!await()) {
            return -1;
        }
        try {
            return getter == null ? -1 : (Long)getter.invoke(bean, (Object[])null);
        } catch (ReflectiveOperationException | RuntimeException | OutOfMemoryError unavailable) {
            return -1;
        }
    }

    /** A read gets cheaper once it is compiled, and the trace is to state the least cost. */
    void measureCost() {
        long start = System.nanoTime();
        boolean works = read() >= 0;
        long cost = 2 * (System.nanoTime() - start);
        if (works && cost < Mapping.WORDS.get(TraceFile.CPU_COST)) {
            Mapping.WORDS.put(TraceFile.CPU_COST, cost);
        }
    }

    @Override
    protected void work() throws ReflectiveOperationException {
        bean =
            Class.forName("java.lang.management.ManagementFactory").getMethod("getThreadMXBean").invoke(null);
        Method found =
            Class.forName("java.lang.management.ThreadMXBean").getMethod("getCurrentThreadCpuTime");
        long cost = Long.MAX_VALUE;
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            long start = System.nanoTime();
            found.invoke(bean, (Object[])null);
            cost = Math.min(cost, System.nanoTime() - start);
        }
        Mapping.WORDS.put(TraceFile.CPU_COST, 2 * cost);
        getter = found;
    }

    @Override
    protected void fail(Throwable cause) {
        Warning.print("this JVM gives no CPU time", cause);
    }
}
