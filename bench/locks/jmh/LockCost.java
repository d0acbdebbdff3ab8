package jmh;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import work.Work;

/** The cost of one uncontended lock and unlock. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 9, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@State(Scope.Thread)
public class LockCost {
    private final Work work = new Work();

    @Benchmark
    public long floor() {
        long start = System.nanoTime();
        return System.nanoTime() - start;
    }

    @Benchmark
    public int lock() {
        return work.lock();
    }

    @Benchmark
    public int readLock() {
        return work.readLock();
    }

    @Benchmark
    public int writeLock() {
        return work.writeLock();
    }

    @Benchmark
    public int block() {
        return work.block();
    }

    @Benchmark
    public int method() {
        return work.method();
    }

    @Benchmark
    public int manyLocks() {
        return work.manyLocks();
    }

    @Benchmark
    public int manyMonitors() {
        return work.manyMonitors();
    }

    @Benchmark
    public int newLock() {
        return work.newLock();
    }

    @Benchmark
    public Object queue() {
        return work.queue();
    }

    @Benchmark
    public Object bin() {
        return work.bin();
    }
}
