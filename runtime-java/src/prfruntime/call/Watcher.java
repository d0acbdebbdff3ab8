package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;
import prfruntime.util.Notices;
import prfruntime.util.OutOfLine;
import prfruntime.util.Warning;

/**
 * The runtime's one lasting thread. It follows the control word for the gates that are closed, and lets an
 * observer take samples. A running thread keeps its class loader alive, so it ends when nothing traced has
 * run for a while, and the next traced call starts it again. A thread also keeps what it inherits from the
 * one that made it, which may be another application's. So an old one has a traced call make its successor.
 */
public final class Watcher implements Runnable {
    /** Looks at the program from the watcher's thread. */
    public interface Observer {
        /** Gives when to call it next, by the clock. A new thread calls this first. */
        long begin();

        long observe();
    }

    private static final long POLL_NANOS = 50_000_000;
    /** Where the set of the watchers that are behind begins, in their word. */
    private static final int BEHIND = 32;
    private static final long OLD_NANOS = 30_000_000_000L;
    private static final long FIRST_PATIENCE_NANOS = 500_000_000, LONGEST_PATIENCE_NANOS = 32_000_000_000L;

    /** The control word under which a probe has nothing to attend to, or a value that is none. */
    static volatile long settledControl = CallStack.DISABLED;

    /** The watcher's thread asks this, so that the program does not wait for the sampler's classes. */
    public Supplier<Observer> observers;
    /** The observer sets this when it finds traced code running, which no lane may know of. */
    public boolean hasSeenWork;
    /** How many threads the observer last found to want a core. */
    public int computingThreads;

    private final Recorder recorder;
    /** It stands for this recorder in the trace's set of watchers. */
    private final long bit;
    private Observer observer;
    private volatile boolean isWanted, wantsSamples;
    /** The thread that is to watch, or null. Its predecessor goes on until it sees that. */
    private volatile Object watching;
    private volatile boolean isStarting, isOld;
    volatile boolean isRefused;
    /** The watching thread holds this. */
    private final Object turn = new Object();
    /** When the observer wants its next call, or 0 if it has to begin. */
    private long due;
    private long patience = FIRST_PATIENCE_NANOS;
    /** When it last ended and had to open gates for that, or 0. */
    private long openedGatesAt;

    Watcher(Recorder recorder, long recorderNumber) {
        this.recorder = recorder;
        bit = 1L << recorderNumber % BEHIND;
    }

    public void wantSamples() {
        if (!wantsSamples && observers != null && WORDS.get(TraceFile.SAMPLE_INTERVAL) != 0) {
            wantsSamples = true;
            want();
        }
    }

    void want() {
        if (!isWanted) {
            isWanted = true;
            settledControl = CallStack.DISABLED;
            attend();
        }
    }

    /** Follows the control word, and starts the thread if it is wanted. */
    @OutOfLine
    void attend() {
        Headroom.require();
        long control = recorder.sites.follow();
        synchronized (this) {
            settledControl = control;
            if (isStarting || (watching != null && !isOld) || isRefused || !isWanted) {
                return;
            }
            isStarting = true;
        }
        // Making a thread may run traced code, so no monitor is held.
        try {
            followAndReport(); // Gates may close before the thread runs, so set must wait for it from now on.
            newThread(this, "prf-watch").start();
            enableCounters(false);
        } catch (VirtualMachineError exhausted) {
            isStarting = false;
            settledControl = CallStack.DISABLED;
            if (watching == null) {
                reportEnd();
            }
        } catch (RuntimeException refused) {
            isRefused = true;
            reportEnd();
            Warning.print("there are no stack samples, and muted probes are not free", refused);
        }
    }

    static Thread newThread(Runnable work, String name) {
        Thread thread = new Thread(Notices.root(), work, name);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    /** The counters on the heap need a watcher, which copies them to the file. */
    void enableCounters(boolean renews) {
        if (!isRefused && (isStarting || watching != null) && recorder.heapCounters.enable(renews)) {
            recorder.lanes.admitAll();
        }
    }

    @Override
    public void run() {
        synchronized (this) {
            if (watching == null) {
                boolean wasMistaken = openedGatesAt != 0 && System.nanoTime() - openedGatesAt < patience;
                patience = wasMistaken ? longerPatience() : FIRST_PATIENCE_NANOS;
                due = 0;
            }
            watching = Thread.currentThread();
            isOld = isStarting = false;
        }
        synchronized (turn) {
            for (boolean goesOn = true; goesOn;) {
                try {
                    goesOn = watchUntilIdle() && !mayEnd();
                } catch (OutOfMemoryError full) {
                    sleep(POLL_NANOS);
                } catch (RuntimeException | Error failure) {
                    observers = null;
                    wantsSamples = false;
                    Warning.print("there are no more stack samples", failure);
                    sleep(POLL_NANOS);
                }
            }
        }
    }

    /** Gives false if a successor has come. */
    private boolean watchUntilIdle() {
        followAndReport();
        enableCounters(true);
        long start = System.nanoTime();
        for (long now = start, polled = start, active = start; now - active < patience;) {
            boolean samples = wantsSamples && !recorder.isOff();
            observer = samples && observer == null ? observers.get() : observer;
            due = !samples ? 0 : due == 0 ? observer.begin() : now - due >= 0 ? observer.observe() : due;
            sleep(samples ? Math.min(due - System.nanoTime(), POLL_NANOS) : POLL_NANOS);
            if (watching != Thread.currentThread()) {
                return false;
            }
            now = System.nanoTime();
            active = recorder.heapCounters.flush() || hasSeenWork ? now : active;
            hasSeenWork = false;
            if (now - polled >= POLL_NANOS) {
                followAndReport();
                if (recorder.lanes.hasBeenBusySince(polled)) {
                    active = now;
                }
                if (now - start > OLD_NANOS && !isOld) {
                    isOld = true;
                    settledControl = CallStack.DISABLED;
                }
                polled = now;
            }
        }
        return true;
    }

    /** A later call starts a new thread. One that came just before shows in its lane a moment later. */
    private boolean mayEnd() {
        long start = System.nanoTime();
        settledControl = CallStack.DISABLED;
        openedGatesAt = recorder.sites.openForRest() ? start : 0;
        recorder.heapCounters.run();
        sleep(POLL_NANOS / 10);
        boolean isBusy = recorder.heapCounters.flush() || recorder.lanes.hasBeenBusySince(start);
        synchronized (this) {
            if (isBusy || settledControl != CallStack.DISABLED) {
                patience = openedGatesAt != 0 ? longerPatience() : patience;
                return false;
            }
            watching = watching == Thread.currentThread() ? null : watching;
            reportEnd();
        }
        computingThreads = 0;
        return true;
    }

    /** Opening a hot gate has its users compiled again, so a mistake about idleness is not soon repeated. */
    private long longerPatience() {
        return Math.min(4 * patience, LONGEST_PATIENCE_NANOS);
    }

    private static void sleep(long nanos) {
        Thread.interrupted(); // A program may interrupt every thread that it finds.
        LockSupport.parkNanos(nanos);
    }

    /** Follows the control word, and tells {@code prftrace set} that it need not wait for this recorder. */
    private void followAndReport() {
        long control = recorder.sites.follow();
        synchronized (TraceFile.LOCK) {
            long watchers = WORDS.get(TraceFile.WATCHERS) | bit;
            if (control != Recorder.control()) {
                WORDS.put(TraceFile.WATCHERS, watchers | bit << BEHIND);
                return;
            }
            // The first to follow a change marks all the others as behind.
            watchers |= control != WORDS.get(TraceFile.APPLIED_CONTROL) ? watchers << BEHIND : 0;
            WORDS.put(TraceFile.WATCHERS, watchers & ~(bit << BEHIND));
            WORDS.put(TraceFile.APPLIED_CONTROL, control);
        }
    }

    private void reportEnd() {
        synchronized (TraceFile.LOCK) {
            WORDS.put(TraceFile.WATCHERS, WORDS.get(TraceFile.WATCHERS) & ~(bit | bit << BEHIND));
        }
    }
}
