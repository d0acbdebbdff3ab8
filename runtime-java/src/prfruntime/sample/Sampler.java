package prfruntime.sample;

import static prfruntime.file.Mapping.WORDS;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.WeakHashMap;
import prfruntime.call.BusyThread;
import prfruntime.call.Recorder;
import prfruntime.call.Site;
import prfruntime.call.Watcher;
import prfruntime.contract.SampleState;
import prfruntime.file.TraceFile;
import prfruntime.util.Notices;
import prfruntime.util.Warning;

/**
 * Takes samples of the stacks of the threads that are inside traced calls.
 *
 * <p>Before Java 19 each sample stops all threads, so sampling may take only a share of the time. With more
 * threads than that allows, a round takes a few at random, and each stands for the others of its group. The
 * waiting threads are a group of their own, or hundreds of idle ones would crowd out those that work.
 */
public final class Sampler implements Watcher.Observer {
    private static final int ONE_PART_IN = 25;
    /** A sample that takes this long has probably kept the JVM waiting for a thread to reach a safepoint. */
    private static final long STALL_NANOS = 10_000_000;
    private static final int ROUNDS_A_LOOK = 16;
    private static final int MOST_LANES = 1024;
    private static final long LONGEST_BACK_OFF_NANOS = 1_000_000_000;

    private final Recorder recorder;
    private final long interval = WORDS.get(TraceFile.SAMPLE_INTERVAL);
    private final int cores = Runtime.getRuntime().availableProcessors();
    private final Pauses pauses = new Pauses();
    /** Whether a class of threads leaves alone the methods that sampling calls. */
    private final WeakHashMap<Class<?>, Boolean> isPlain = new WeakHashMap<>();
    private final SampleLog log;
    private final Stacks stacks;
    /** It looks for pauses at every interval, but takes a round of samples only when it can afford one. */
    private long last, due, lastRound, nextRound;
    /** How much of the time since the last round was a pause. */
    private long paused;
    private int activeThreads;
    private long random = System.nanoTime();
    /** What a sample takes. It follows the cheap ones, since the others mostly waited for a core. */
    private long cost = 100_000;
    /** A moving average of how many of the threads that seem to run are computing in traced calls. */
    private double computingShare = 1;
    private boolean isDenied;

    /** Threads, of which each stands for so many. */
    private final class Group {
        final List<BusyThread> active = new ArrayList<>();
        final List<BusyThread> waiting = new ArrayList<>();
        int standsFor;

        void add(BusyThread busy) {
            Thread.State state =
                isPlain(busy.thread.getClass()) ? busy.thread.getState() : Thread.State.TERMINATED;
            if (state != Thread.State.TERMINATED) {
                (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED ? active : waiting)
                    .add(busy);
            }
        }
    }

    private Sampler(Recorder recorder) {
        this.recorder = recorder;
        log = new SampleLog(recorder.blocks);
        stacks = new Stacks(recorder);
    }

    /** Unlike a constructor, this lets its caller be verified without loading this class. */
    public static Watcher.Observer of(Recorder recorder) {
        return new Sampler(recorder);
    }

    @Override
    public long begin() {
        pauses.begin();
        paused = 0;
        last = lastRound = nextRound = System.nanoTime();
        return due = last + nextRandom((int)(interval >> 10)) * 1024L;
    }

    @Override
    public long observe() {
        long now = System.nanoTime();
        long pause = pauses.since(now - last, now - due, activeThreads);
        // A sample that has met a pause says nothing about the next.
        nextRound = pause > STALL_NANOS / 2 ? now : nextRound;
        paused += pause;
        try {
            if (!isDenied && (pause > 0 || now - nextRound >= 0)) {
                Group traced = new Group();
                List<BusyThread> busy = new ArrayList<>();
                traced.standsFor = recorder.findBusyThreads(busy, MOST_LANES);
                for (BusyThread each : busy) {
                    traced.add(each);
                }
                Group others = traced.standsFor == 1 ? findOthers(busy) : new Group();
                activeThreads = traced.active.size() * traced.standsFor +
                                (others.standsFor == 1 ? others.active.size() : 0);
                if (pause > 0) {
                    notePause(traced.active, now, pause);
                }
                if (now - nextRound >= 0) {
                    takeRound(traced, others, now);
                }
            }
        } catch (SecurityException denied) {
            isDenied = true;
            Warning.print("there are no stack samples", denied);
        } catch (RuntimeException torn) {
            // A lane changed while it was read.
        }
        last = now;
        // The gaps are random, so that they cannot fall in step with the program.
        return due = now + interval / 2 + nextRandom((int)(interval >> 10)) * 1024L;
    }

    private void takeRound(Group traced, Group others, long now) {
        long elapsed = now - lastRound;
        long unpaused = elapsed - paused;
        lastRound = now;
        paused = 0;
        long start = System.nanoTime();
        int affordable = (int)Math.min(interval / ONE_PART_IN / cost, MOST_LANES);
        double running = Math.min(1, cores / (activeThreads * computingShare + 1e-9));
        int taken = 0;
        for (Group group : new Group[] {traced, others}) {
            taken += sample(group.active, affordable - taken, unpaused * group.standsFor, running);
            taken +=
                sample(group.waiting, group == traced ? affordable - taken : 1, elapsed * group.standsFor, 1);
        }
        long spent = System.nanoTime() - start;
        if (taken > 0) {
            add(TraceFile.SAMPLES, taken);
            add(TraceFile.SAMPLING_TIME, spent);
            cost = Math.max(Math.min(spent / taken, cost + cost / 4), 1000);
            long share = (spent / taken > STALL_NANOS ? spent / 2 : taken * cost) * ONE_PART_IN;
            nextRound = now + (share > interval ? Math.min(share, LONGEST_BACK_OFF_NANOS) - interval / 2 : 0);
        }
    }

    /**
     * Only its stack can tell that a thread is inside a muted method that untraced code has called. Until one
     * is known to be, a look now and then will do.
     */
    private Group findOthers(List<BusyThread> busy) {
        Group others = new Group();
        others.standsFor = recorder.sites.hasMutedRoots ? 1 : ROUNDS_A_LOOK;
        if (recorder.sites.mayFindMutedByName() && nextRandom(others.standsFor) == 0) {
            IdentityHashMap<Thread, Object> known = new IdentityHashMap<>();
            for (BusyThread each : busy) {
                known.put(each.thread, each);
            }
            ThreadGroup root = Notices.root();
            Thread[] all = new Thread[MOST_LANES];
            for (int i = root.enumerate(all) - 1; i >= 0; i--) {
                if (!known.containsKey(all[i]) && all[i].getThreadGroup() != root) {
                    others.add(new BusyThread(all[i]));
                }
            }
        }
        return others;
    }

    /** An override is the application's code, which the runtime must not run. */
    private boolean isPlain(Class<?> type) {
        Boolean known = isPlain.get(type);
        if (known == null) {
            try {
                known = type.getMethod("getState").getDeclaringClass().getClassLoader() == null &&
                        type.getMethod("getStackTrace").getDeclaringClass().getClassLoader() == null;
            } catch (NoSuchMethodException | LinkageError unreadable) {
                known = false;
            }
            isPlain.put(type, known);
        }
        return known;
    }

    private void notePause(List<BusyThread> active, long now, long pause) {
        add(TraceFile.PAUSED_TIME, pause);
        log.add(now, 0, 0, SampleState.PAUSED, pause);
        for (BusyThread thread : active) {
            thread.chargePause(last, now, pause);
        }
    }

    /** Samples up to so many of a group, but at least one. {@code running} is the share that has a core. */
    private int sample(List<BusyThread> group, int most, long nanos, double running) {
        int size = group.size();
        int count = Math.min(size, Math.max(most, 1));
        int first = count == size ? 0 : nextRandom(size);
        for (int i = 0; i < count && nanos > 0; i++) {
            sample(group.get((first + i * size / count) % size), nanos * size / count, running);
        }
        return count;
    }

    private void sample(BusyThread busy, long nanos, double running) {
        Site[] open = busy.openCalls();
        Thread.State before = busy.thread.getState();
        StackTraceElement[] stack = busy.thread.getStackTrace();
        long now = System.nanoTime();
        int frame = stacks.find(stack, open, busy.stillOpen(), busy.id() != 0);
        if (frame == 0) {
            computingShare -= busy.id() == 0 && before == Thread.State.RUNNABLE ? computingShare / 16 : 0;
            return;
        }
        recorder.watcher.hasSeenWork = true;
        recorder.sites.hasMutedRoots |= busy.id() == 0;
        int state = before == Thread.State.BLOCKED ? SampleState.BLOCKED : Stacks.stateOf(stack);
        if (state != SampleState.WAITING) {
            computingShare += ((state == SampleState.RUNNING ? 1 : 0) - computingShare) / 16;
        }
        long ready = state == SampleState.RUNNING ? (long)(nanos * (1 - running)) : 0;
        Stacks.count(frame, state, nanos - ready, ready);
        log.add(now, busy.id(), frame, state, nanos);
    }

    private int nextRandom(int bound) {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return (int)((random >>> 33) % bound);
    }

    private void add(int word, long amount) {
        synchronized (TraceFile.LOCK) {
            recorder.file.add(word, amount);
        }
    }
}
