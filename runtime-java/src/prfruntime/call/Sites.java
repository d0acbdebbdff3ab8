package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.util.HashMap;
import java.util.function.ObjIntConsumer;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/** All sites that have been reached. They change under this object's monitor. */
public final class Sites {
    /** For so long after the first gate has closed, the JIT has made little code that depends on one. */
    private static final long START_NANOS = 4_000_000_000L;

    /** Whether untraced code has called a muted method, which may then run on any thread unseen. */
    public boolean hasMutedRoots;

    private final Recorder recorder;
    private final HashMap<String, Site> byProbe = new HashMap<>();
    private final HashMap<String, Site> byFrameName = new HashMap<>();
    private long control;
    private int muted;
    private long firstClosedAt;

    Sites(Recorder recorder) {
        this.recorder = recorder;
        control = Recorder.control();
    }

    /** {@code probe} must be interned. */
    synchronized Site of(String probe) {
        Site site = byProbe.get(probe);
        if (site == null) {
            Headroom.require();
            site = new Site(recorder, probe, byProbe.size() + 1);
            site.follow(control);
            if (!site.description.isPoint) {
                site.overload = byFrameName.put(site.description.frameName, site);
            }
            byProbe.put(probe, site);
        }
        return site;
    }

    @SuppressWarnings("unchecked")
    @OutOfLine
    synchronized Site bind(Object gate, String probe) {
        Site site = of(probe);
        site.addGate((ObjIntConsumer<Object>)gate);
        return site;
    }

    /** Gives the method of a rule that a frame of a stack trace is in, or null if that is not known. */
    public synchronized Site at(String frameName, int line) {
        Site first = byFrameName.get(frameName);
        Site found = null;
        for (Site site = first; site != null; site = site.overload) {
            Description place = site.description;
            if ((place.firstLine == 0 ? first.overload == null : place.hasLine(line)) &&
                (found == null || place.firstLine > found.description.firstLine)) {
                found = site;
            }
        }
        return found != null && found.isActive() ? found : null;
    }

    @OutOfLine
    synchronized void mute(Site site) {
        muted += site.mute(muted, control) ? 1 : 0;
    }

    @OutOfLine
    void close(Site site) {
        recorder.watcher.want();
        synchronized (this) {
            if (!recorder.watcher.isRefused) {
                firstClosedAt = firstClosedAt == 0 ? System.nanoTime() : firstClosedAt;
                site.close();
            }
        }
        recorder.watcher.enableCounters(false);
    }

    /** Sets every site for the control word as it is now, and gives that. */
    synchronized long follow() {
        long latest = Recorder.control();
        if (latest != control) {
            for (Site site : byProbe.values()) {
                site.follow(latest);
            }
            control = latest;
        }
        return latest;
    }

    /**
     * Opens the gates through which a call may come while there is no watcher, and tells whether any was
     * closed. Those are the outermost methods', and during a program's start all: what it has called then,
     * others may call from then on. Later, that would cost a warm program all its compiled code.
     */
    synchronized boolean openForRest() {
        boolean isStart = System.nanoTime() - firstClosedAt < START_NANOS;
        boolean wasClosed = false;
        for (Site site : byProbe.values()) {
            wasClosed |= (site.isOutermost || isStart) && site.open();
        }
        return wasClosed;
    }

    /** A stack trace does not say which of several runtimes a frame belongs to. */
    public boolean mayFindMutedByName() {
        return muted > 0 && WORDS.get(TraceFile.RECORDERS) == 1;
    }
}
