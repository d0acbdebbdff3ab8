package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.io.IOException;
import prfruntime.contract.ControlWord;
import prfruntime.file.Blocks;
import prfruntime.file.Catalog;
import prfruntime.file.Run;
import prfruntime.file.RunFolder;
import prfruntime.file.TraceFile;

/** Records the calls of the copies that share this runtime. */
public final class Recorder {
    public final TraceFile file;
    public final Catalog catalog;
    final Blocks blocks;
    final Lanes lanes = new Lanes(this);
    final CpuClock cpuClock = new CpuClock();

    private Recorder(TraceFile file) throws IOException {
        this.file = file;
        blocks = new Blocks(file);
        catalog = new Catalog(file, blocks);
    }

    /** Gives null if an earlier runtime in this JVM could not begin the run, and has said why. */
    public static Recorder start() throws IOException {
        long processId = RunFolder.processId();
        Recorder recorder;
        synchronized (TraceFile.LOCK) {
            TraceFile file = Run.open(processId);
            if (file == null) {
                return null;
            }
            recorder = new Recorder(file);
        }
        if ((recorder.control() & ControlWord.CPU) != 0) {
            recorder.cpuClock.run();
        }
        return recorder;
    }

    /** Begins a call. The probe's volatile read keeps the compiler from caching the control word. */
    public Frame enter(String probe) {
        long control = control();
        if (probe.charAt(0) > (control & ControlWord.LEVEL)) {
            return null;
        }
        try {
            Lane lane = lanes.current();
            return lane == null ? null : lane.enter(probe, control);
        } catch (OutOfMemoryError full) {
            countMissed(1);
            return null;
        }
    }

    /** Begins a call that says which request it belongs to, unless that is null. It is never muted. */
    public Frame enter(String probe, Request request) {
        long control = control();
        if (request == null || probe.charAt(0) > (control & ControlWord.LEVEL)) {
            return enter(probe);
        }
        Lane lane = lanes.current();
        return lane == null ? null : lane.begin(probe, control & ~ControlWord.ADAPTIVE, request);
    }

    /** Begins a call as of {@code start}, or of the thread's last event if that is later. */
    public Frame enterSince(String probe, long start) {
        Lane lane = lanes.current();
        return lane == null ? null : lane.beginSince(probe, control() & ~ControlWord.ADAPTIVE, start);
    }

    /** Counts calls that could not be recorded at all, so that every view warns. */
    public void countMissed(long calls) {
        synchronized (TraceFile.LOCK) {
            file.add(TraceFile.MISSED_CALLS, calls);
        }
    }

    /** Tells whether the level is {@code off}. */
    public boolean isOff() {
        return (control() & ControlWord.LEVEL) == 0;
    }

    long control() {
        return WORDS.get(TraceFile.CONTROL);
    }

    long threshold() {
        return control() >>> ControlWord.THRESHOLD_SHIFT;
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
