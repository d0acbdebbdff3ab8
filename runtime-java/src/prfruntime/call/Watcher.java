package prfruntime.call;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import prfruntime.file.Mapping;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;
import prfruntime.util.Notices;
import prfruntime.util.OutOfLine;
import prfruntime.util.Warning;

/**
 * The runtime's one lasting thread. It follows the control word for the gates that are closed, and lets an
 * observer take samples. A running thread keeps its class loader alive, so it ends when nothing traced has
 * run for a while, and the next traced call starts it again.
 */
public final class Watcher implements Runnable {
    /** Looks at the program from the watcher's thread. */
    public interface Observer {
        /** Gives when to call it next, by the clock. A new thread calls this first. */
        long begin();

        long observe();

        /** When it last saw traced code run that no lane knew of. */
        long lastSighting();
    }

    private static final long POLL_NANOS = 50_000_000;
    private static final long FIRST_PATIENCE_NANOS = 500_000_000, LONGEST_PATIENCE_NANOS = 60_000_000_000L;

    /** The control word under which a probe has nothing to attend to, or a value that is none. */
    volatile long settledControl = CallStack.DISABLED;

    /** The watcher's thread asks this, so that the program does not wait for the sampler's classes. */
    public Supplier<Observer> observers;

    private final Recorder recorder;
    private Observer observer;
    private volatile boolean isWanted, wantsSamples;
    private boolean isRunning, isRefused;
    private long patience = FIRST_PATIENCE_NANOS;
    /** When it last ended and had to open gates for that, or 0. */
    private long openedGatesAt;

    Watcher(Recorder recorder) {
        this.recorder = recorder;
    }

    void wantSamples() {
        if (!wantsSamples && observers != null && Mapping.WORDS.get(TraceFile.SAMPLE_INTERVAL) != 0) {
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
            if (isRunning || isRefused || !isWanted) {
                return;
            }
            isRunning = true;
        }
        // Making a thread may run traced code, so no monitor is held.
        try {
            Thread thread = new Thread(Notices.root(), this, "prf-watch");
            thread.setDaemon(true);
            thread.setContextClassLoader(null);
            thread.start();
        } catch (VirtualMachineError exhausted) {
            isRunning = false;
            settledControl = CallStack.DISABLED;
        } catch (RuntimeException refused) {
            isRefused = true;
            Warning.print("there are no stack samples", refused);
        }
    }

    @Override
    public void run() {
        countWatchers(1);
        // Opening a hot gate has its users compiled again, so a mistake about idleness is not soon repeated.
        boolean wasMistaken = openedGatesAt != 0 && System.nanoTime() - openedGatesAt < patience;
        patience = wasMistaken ? Math.min(4 * patience, LONGEST_PATIENCE_NANOS) : FIRST_PATIENCE_NANOS;
        for (boolean goesOn = true; goesOn;) {
            try {
                watchUntilIdle();
                goesOn = !mayEnd();
            } catch (OutOfMemoryError full) {
                sleep(POLL_NANOS);
            }
        }
        countWatchers(-1);
    }

    private void watchUntilIdle() {
        long due = 0;
        long polled = System.nanoTime();
        for (long now = polled, active = now; now - active < patience;) {
            boolean samples = wantsSamples && !recorder.isOff();
            observer = samples && observer == null ? observers.get() : observer;
            due = !samples ? 0 : due == 0 ? observer.begin() : now - due >= 0 ? observer.observe() : due;
            sleep(samples ? Math.min(due - System.nanoTime(), POLL_NANOS) : POLL_NANOS);
            now = System.nanoTime();
            if (now - polled >= POLL_NANOS) {
                recorder.sites.follow();
                if (recorder.lanes.hasBeenBusySince(polled) ||
                    (samples && observer.lastSighting() - polled > 0)) {
                    active = now;
                }
                polled = now;
            }
        }
    }

    /**
     * From here on, a call starts a new thread. One that came just before shows in its lane a moment later.
     */
    private boolean mayEnd() {
        long start = System.nanoTime();
        settledControl = CallStack.DISABLED;
        openedGatesAt = recorder.sites.openOutermost() ? start : 0;
        sleep(POLL_NANOS / 10);
        boolean isBusy = recorder.lanes.hasBeenBusySince(start);
        synchronized (this) {
            isRunning = isBusy || settledControl != CallStack.DISABLED;
            if (isRunning && openedGatesAt != 0) {
                patience = Math.min(4 * patience, LONGEST_PATIENCE_NANOS);
            }
            return !isRunning;
        }
    }

    private static void sleep(long nanos) {
        Thread.interrupted(); // A program may interrupt every thread that it finds.
        LockSupport.parkNanos(nanos);
    }

    private void countWatchers(int change) {
        synchronized (TraceFile.LOCK) {
            recorder.file.add(TraceFile.WATCHERS, change);
        }
    }
}
