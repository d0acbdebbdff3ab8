package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.io.IOException;
import java.util.List;
import prfruntime.contract.ControlWord;
import prfruntime.file.Blocks;
import prfruntime.file.Catalog;
import prfruntime.file.Run;
import prfruntime.file.RunFolder;
import prfruntime.file.TraceFile;
import prfruntime.util.OutOfLine;

/** Records the calls of the copies that share this runtime. */
public final class Recorder {
    public final TraceFile file;
    public final Catalog catalog;
    public final Blocks blocks;
    public final Sites sites;
    public final Watcher watcher;
    public final HeapCounters heapCounters = new HeapCounters(this);
    final Paths paths;
    final Budget budget = new Budget(this);
    final Lanes lanes = new Lanes(this);
    final CpuClock cpuClock = new CpuClock();

    private Recorder(TraceFile file) throws IOException {
        this.file = file;
        blocks = new Blocks(file);
        catalog = new Catalog(file, blocks);
        paths = new Paths(file, catalog);
        sites = new Sites(this);
        watcher = new Watcher(this, file.words.get(TraceFile.RECORDERS) - 1);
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
        if ((Recorder.control() & ControlWord.CPU) != 0) {
            recorder.cpuClock.run();
        }
        return recorder;
    }

    /** Begins a call of a rule's method. {@code site} is its site, a gate that has none yet, or null. */
    public Object enterAt(Object site, String probe) {
        return Lane.enter(this, site, probe);
    }

    /** Does all that {@link Lane#enter} leaves out. {@code now} is 0 unless that has just read the clock. */
    @OutOfLine
    Token enterAnyhow(Object via, String probe, long now) {
        try {
            long control = attend();
            if (via == null && Description.levelOf(probe) > (control & ControlWord.LEVEL)) {
                return null;
            }
            boolean isBound = via == null || via instanceof Site;
            long began = now != 0 || isBound ? now : System.nanoTime();
            Site site = isBound ? (Site)via : sites.bind(via, probe);
            Lane lane = lanes.current();
            if (lane == null) {
                return null;
            }
            // Without a gate, a wide rule's method can be muted too, though not for free.
            Slot known = site == null && Description.isWide(probe) ? lane.knownSlot(probe) : null;
            site = known != null ? known.site : site;
            return site == null || site.isTimed()
                ? lane.enter(site, probe, control, began != 0 ? began : System.nanoTime())
                : site.enterUntimed(lane);
        } catch (OutOfMemoryError full) {
            countMissed(1);
            return null;
        }
    }

    /** Begins a call at a point, which says which request it belongs to unless that is null. */
    public Frame enter(String probe, Request request) {
        if (request == null) {
            return (Frame)enterAnyhow(null, probe, 0);
        }
        long control = attend();
        Lane lane = probe.charAt(0) > (control & ControlWord.LEVEL) ? null : lanes.current();
        return lane == null ? null : lane.begin(probe, control, request, System.nanoTime());
    }

    /** Gives the control word. The volatile read keeps the compiler from caching it. */
    long attend() {
        long settled = Watcher.settledControl;
        long control = control();
        if (control != settled) {
            watcher.attend();
        }
        return control;
    }

    /** Begins a call as of {@code start}, or of the thread's last event if that is later. */
    public Frame enterSince(String probe, long start) {
        Lane lane = lanes.current();
        return lane == null ? null : lane.beginSince(probe, control(), start);
    }

    /** See {@link Lanes#findBusy}. */
    public int findBusyThreads(List<BusyThread> busy, int most) {
        return lanes.findBusy(busy, most);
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

    static long control() {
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
