package jmh;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import work.Work;

/** The cost of one call. At the default prf.size, the trace wraps in less than a second of this. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 10, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@State(Scope.Thread)
public class ProbeCost {
    private static final String RECORD = "-XX:StartFlightRecording:settings=none,maxsize=128m,";
    private static final String TRACE = RECORD + "+jdk.MethodTrace#enabled=true,"
                                        + "+jdk.MethodTrace#filter=work.Work::flightRecorded,"
                                        + "+jdk.MethodTrace#stackTrace=";

    private int value;

    @Benchmark
    public int untraced() {
        return Work.untraced(value++);
    }

    @Benchmark
    public long floor() {
        long start = System.nanoTime();
        int result = Work.untraced(value++);
        return System.nanoTime() - start + result;
    }

    @Benchmark
    public int traced() {
        return Work.traced(value++);
    }

    @Benchmark
    public int underLevel() {
        return Work.underLevel(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend = "-Djmh.executor=FJP")
    public int onSubclass() {
        return Work.traced(value++);
    }

    @Benchmark
    public int muted() {
        return Work.ofWideRule(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend = "-Dprf.adaptive=true")
    public int counted() {
        return Work.ofWideRule(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend = "-Dprf.threshold=1ms")
    public int underThreshold() {
        return Work.traced(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend = "-Dprf.cpu=true")
    public int withCpu() {
        return Work.traced(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend = TRACE + "false")
    public int jfrTrace() {
        return Work.flightRecorded(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend = TRACE + "true")
    public int jfrTraceWithStacks() {
        return Work.flightRecorded(value++);
    }

    @Benchmark
    @Fork(jvmArgsPrepend =
              RECORD + "+jdk.MethodTiming#enabled=true,+jdk.MethodTiming#filter=work.Work::flightRecorded")
    public int
    jfrTiming() {
        return Work.flightRecorded(value++);
    }
}
