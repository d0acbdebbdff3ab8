package prfruntime.v1;

import static prfruntime.v1.Mapping.WORDS;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Records the calls of one copy of the runtime, and of the copies that can see it. */
final class Recorder implements Function<String, Object>, LongConsumer, Supplier<Object>, Callable<Object> {
    final TraceFile file;
    final Blocks blocks;
    final Catalog catalog;
    final Lanes lanes = new Lanes(this);
    final LayerDoor layers = new LayerDoor(this);
    final LockDoor locks = new LockDoor(this);
    final CpuClock cpuClock = new CpuClock();

    /** Needs the file's lock. */
    Recorder(TraceFile file) throws IOException {
        this.file = file;
        blocks = new Blocks(file);
        catalog = new Catalog(file, blocks);
    }

    /** The rest of start-up, which must not hold the file's lock. */
    void prepare() {
        if ((control() & Control.CPU) != 0) {
            cpuClock.run();
        }
    }

    /** Begins a call for another copy of the runtime. */
    @Override
    public Object apply(String probe) {
        return enter(probe);
    }

    /** Begins a call. The volatile read that led here keeps the compiler from caching the control word. */
    Frame enter(String probe) {
        long control = control();
        if (probe.charAt(0) > (control & Control.LEVEL)) {
            return null;
        }
        try {
            Lane lane = lanes.current();
            return lane == null ? null : lane.enter(probe, control);
        } catch (OutOfMemoryError full) {
            accept(1);
            return null;
        }
    }

    /** The same for a call that says which request it belongs to, unless that is null. It is never silent. */
    Frame enter(String probe, Request request) {
        long control = control();
        if (request == null || probe.charAt(0) > (control & Control.LEVEL)) {
            return enter(probe);
        }
        Lane lane = lanes.current();
        return lane == null ? null : lane.begin(probe, control & ~Control.ADAPTIVE, request);
    }

    /** The same for a call that began at {@code start}, or else right after the thread's last event. */
    Frame enterSince(String probe, long start) {
        Lane lane = lanes.current();
        return lane == null ? null : lane.beginSince(probe, control() & ~Control.ADAPTIVE, start);
    }

    /** The lock profiler, for another copy of the runtime. */
    @Override
    public Object call() {
        return locks;
    }

    /** The layers, for another copy of the runtime. */
    @Override
    public Object get() {
        return layers;
    }

    /** Counts calls that could not be recorded at all. */
    @Override
    public void accept(long missedCalls) {
        synchronized (TraceFile.LOCK) {
            file.add(TraceFile.MISSED_CALLS, missedCalls);
        }
    }

    long control() {
        return WORDS.get(TraceFile.CONTROL);
    }

    long threshold() {
        return control() >>> Control.THRESHOLD_SHIFT;
    }

    void dropEvent(long time) {
        synchronized (TraceFile.LOCK) {
            WORDS.put(TraceFile.DROPPED_UNTIL, time);
            file.add(TraceFile.DROPPED_EVENTS, 1);
        }
    }

    int nextLaneId() {
        synchronized (TraceFile.LOCK) {
            return (int)(file.add(TraceFile.LANES, 1) % Integer.MAX_VALUE);
        }
    }
}
