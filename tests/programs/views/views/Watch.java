package views;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** The program's own reading of both clocks. It is never traced. */
public final class Watch {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final StringBuffer READINGS = new StringBuffer();

    private static int sink;
    private static Object[] survivors;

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

    /** A short spin is over by the time its thread has a core again, so its caller would get the sample. */
    static void spin(Phase phase) {
        while (phase.lasts()) {
            continue;
        }
    }

    static void spin(long nanoseconds) {
        for (long start = System.nanoTime(); System.nanoTime() - start < nanoseconds;) {
            continue;
        }
    }

    /**
     * Well under a microsecond. A sample can stop a thread in this loop, as the JIT cannot count its rounds.
     */
    static void work(int seed) {
        int random = seed;
        do {
            random = random * 1664525 + 1013904223;
        } while (random >>> 23 != 0);
        sink = random;
    }

    /** Makes each later collection take a while. */
    static void fillHeap() {
        survivors = new Object[2_000_000];
        for (int i = 0; i < survivors.length; i++) {
            survivors[i] = new int[1];
        }
    }

    static Thread start(String name, Callable<?> task) {
        Thread thread = new Thread(new FutureTask<>(task), name);
        thread.start();
        return thread;
    }

    static Callable<?> closing(AutoCloseable resource, Phase after) {
        return () -> {
            while (after.lasts()) {
                sleep(2);
            }
            resource.close();
            return null;
        };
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
