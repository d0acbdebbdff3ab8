package views;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** The program's own reading of both clocks. It is never traced. */
public final class Watch {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final StringBuffer READINGS = new StringBuffer();

    private final long cpu = THREADS.getCurrentThreadCpuTime();
    private final long wall = System.nanoTime();

    public void stop(String name) {
        long wallTime = System.nanoTime() - wall;
        long cpuTime = THREADS.getCurrentThreadCpuTime() - cpu;
        READINGS.append(name).append(' ').append(wallTime).append(' ').append(cpuTime).append('\n');
    }

    public static void burn(long nanoseconds) {
        long end = THREADS.getCurrentThreadCpuTime() + nanoseconds;
        while (THREADS.getCurrentThreadCpuTime() < end) {
            continue;
        }
    }

    public static void sleep(long milliseconds) {
        try {
            Thread.sleep(milliseconds);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void print() {
        System.out.print(READINGS);
    }
}
