package prfruntime.sample;

import static prfruntime.file.Mapping.WORDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import prfruntime.call.BusyThread;
import prfruntime.call.Recorder;
import prfruntime.call.Site;
import prfruntime.call.Watcher;
import prfruntime.contract.SampleState;
import prfruntime.file.TraceFile;
import prfruntime.sample.Census.Group;
import prfruntime.util.Warning;

/**
 * Takes samples of the stacks of the threads that are inside traced calls.
 *
 * <p>Before Java 19 each sample stops all threads, so sampling may take only a share of the time. With more
 * threads than that allows, a round takes a few at random, and each stands for the others of its group. In a
 * crowd, each stop waits for a turn on a core for every thread, so a round then takes all stacks in one.
 */
public final class Sampler implements Watcher.Observer {
    private static final int ONE_PART_IN = 40;
    private static final boolean STOPS_ALL_THREADS =
        Float.parseFloat(System.getProperty("java.class.version")) < 63;
    /** A sample that takes this long has probably kept the JVM waiting for a thread to reach a safepoint. */
    private static final long STALL_NANOS = 10_000_000;
    private static final int ROUNDS_A_LOOK = 16;
    /** While others work, a quiet thread is worth a stop only in one round of so many. */
    private static final int ROUNDS_A_QUIET_SAMPLE = 4;
    /** More threads than this for each core are a crowd. */
    private static final int CROWD_A_CORE = 4;
    private static final double LEAST_CHARGED_SHARE = 0.125;
    private static final long LONGEST_BACK_OFF_NANOS = 1_000_000_000;

    private final Recorder recorder;
    private final long interval = WORDS.get(TraceFile.SAMPLE_INTERVAL);
    private final int cores = Runtime.getRuntime().availableProcessors();
    private final Pauses pauses = new Pauses();
    private final Census census;
    private final SampleLog log;
    private final StackTree stacks;
    /** It looks for pauses at every interval, but takes a round of samples only when it can afford one. */
    private long last, lastEnd, due, lastRound, lastQuietRound, nextRound;
    /** How much of the time since the last round was a pause. */
    private long paused;
    private int activeThreads;
    private int rounds;
    private long random = System.nanoTime();
    /** What a sample takes. It follows the cheap ones, since the others mostly waited for a core. */
    private long cost = 100_000;
    /** What it may yet spend beyond its share. A short run has few samples, and cold ones cost the most. */
    private long credit = 200_000_000;
    /** A moving average of how many of the threads that seem to run are computing in traced calls. */
    private double computingShare = 1;
    private boolean wasSlow, isDenied;

    /** A thread that is to be sampled, and the time that its sample stands for. */
    private static final class Pick {
        final BusyThread busy;
        final long nanos;
        /** The share of that time in which it has a core, if it computes. */
        final double running;
        // These two are as they were just before its stack was taken.
        Site[] open;
        Thread.State state;

        Pick(BusyThread busy, long nanos, double running) {
            this.busy = busy;
            this.nanos = nanos;
            this.running = running;
        }

        void look() {
            open = busy.openCalls();
            state = busy.thread.getState();
        }
    }

    private Sampler(Recorder recorder) {
        this.recorder = recorder;
        census = new Census(recorder);
        log = new SampleLog(recorder.blocks);
        stacks = new StackTree(recorder);
    }

    /** Unlike a constructor, this lets its caller be verified without loading this class. */
    public static Watcher.Observer of(Recorder recorder) {
        return new Sampler(recorder);
    }

    @Override
    public long begin() {
        pauses.begin();
        paused = 0;
        last = lastEnd = lastRound = lastQuietRound = nextRound = System.nanoTime();
        return due = last + nextRandom((int)(interval >> 10)) * 1024L;
    }

    @Override
    public long observe() {
        long now = System.nanoTime();
        // The JVM may have stood still during the last look, or during the sleep after it.
        long late = Math.max(lastEnd - last, now - due);
        try {
            if (late > Pauses.STALL_NANOS && !isDenied) { // A crowd may have woken up meanwhile.
                activeThreads = Math.max(activeThreads, census.findTraced().active.size());
            }
            long pause = pauses.since(now - last, late, activeThreads);
            // A sample that has met a pause says nothing about the next.
            nextRound = pause > STALL_NANOS / 2 ? now : nextRound;
            paused += pause;
            if (!isDenied && (pause > 0 || now - nextRound >= 0)) {
                Group traced = census.findTraced();
                Group others = findOthers(traced);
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
        lastEnd = System.nanoTime();
        // The gaps are random, so that they cannot fall in step with the program.
        return due = lastEnd + interval / 2 + nextRandom((int)(interval >> 10)) * 1024L;
    }

    private void takeRound(Group traced, Group others, long now) {
        long elapsed = now - lastRound;
        long unpaused = elapsed - paused;
        lastRound = now;
        paused = 0;
        long start = System.nanoTime();
        int affordable = (int)Math.min(interval / ONE_PART_IN / cost, Census.MOST_THREADS);
        double running = Math.min(1, cores / (activeThreads * computingShare + 1e-9));
        // Threads that contend for a monitor do not compute, but delay a stop as much.
        double crowdRunning = wasSlow ? cores / (activeThreads + 1e-9) : running;
        boolean isCrowd = crowdRunning * CROWD_A_CORE < 1 && census.suitsOneStop(traced, activeThreads);
        int quietRounds = activeThreads > 0 ? ROUNDS_A_QUIET_SAMPLE : 1;
        List<Pick> picks = new ArrayList<>();
        for (Group group : new Group[] {traced, others}) {
            pick(picks, group.active, isCrowd ? Census.MOST_THREADS : affordable - picks.size(),
                 unpaused * group.standsFor, running);
            pick(picks, group.waiting, affordable - picks.size(), elapsed * group.standsFor, 1);
            int most = group == traced ? affordable - picks.size() : 1;
            if (group.quiet.size() >= ROUNDS_A_QUIET_SAMPLE) {
                pick(picks, group.quiet, Math.min(most, group.quiet.size() / quietRounds),
                     elapsed * group.standsFor, 1);
            } else if (rounds % quietRounds == 0) {
                pick(picks, group.quiet, most, (now - lastQuietRound) * group.standsFor, 1);
            }
        }
        lastQuietRound = rounds++ % quietRounds == 0 ? now : lastQuietRound;
        if (picks.isEmpty()) {
            return;
        }
        take(picks, isCrowd);
        recorder.watcher.computingThreads = (int)(activeThreads * computingShare);
        long spent = System.nanoTime() - start;
        wasSlow = spent > STALL_NANOS;
        add(TraceFile.SAMPLES, picks.size());
        add(TraceFile.SAMPLING_TIME, spent);
        long charge = charge(spent, picks.size(), isCrowd ? crowdRunning : 0);
        long forgiven = wasSlow ? 0 : Math.min(credit, Math.max(charge - interval / ONE_PART_IN, 0));
        credit -= forgiven;
        long gap = (charge - forgiven) * ONE_PART_IN;
        nextRound = now + (gap > interval ? Math.min(gap, LONGEST_BACK_OFF_NANOS) - interval / 2 : 0);
    }

    /**
     * Gives what a round has cost the program, which is less than it took: the sampler also waits for a core.
     * {@code crowdRunning} is the share of a crowd that has a core, or 0 if there is no crowd.
     */
    private long charge(long spent, int samples, double crowdRunning) {
        if (crowdRunning > 0) {
            return (long)(spent * Math.max(crowdRunning * CROWD_A_CORE, LEAST_CHARGED_SHARE));
        }
        cost = Math.max(Math.min(spent / samples, cost + cost / 4), 1000);
        long stopped = !STOPS_ALL_THREADS ? 0 : spent / samples > STALL_NANOS ? spent / 2 : spent / 4;
        return Math.max(samples * cost, stopped);
    }

    /**
     * Only its stack can tell that a thread is inside a muted method that untraced code has called. Until one
     * is known to be, a look now and then will do.
     */
    private Group findOthers(Group traced) {
        Group others = new Group();
        others.standsFor = recorder.sites.hasMutedRoots ? 1 : ROUNDS_A_LOOK;
        if (traced.standsFor == 1 && recorder.sites.mayFindMutedByName() &&
            nextRandom(others.standsFor) == 0) {
            census.findOthers(traced, others);
        }
        return others;
    }

    private void notePause(List<BusyThread> active, long now, long pause) {
        add(TraceFile.PAUSED_TIME, pause);
        log.add(now, 0, 0, SampleState.PAUSED, pause);
        for (BusyThread thread : active) {
            thread.chargePause(last, now, pause);
        }
    }

    /** Picks up to so many of a group, but at least one. */
    private void pick(List<Pick> picks, List<BusyThread> group, int most, long nanos, double running) {
        int size = group.size();
        int count = Math.min(size, Math.max(most, 1));
        int first = count == size ? 0 : nextRandom(size);
        for (int i = 0; i < count && nanos > 0; i++) {
            picks.add(new Pick(group.get((first + i * size / count) % size), nanos * size / count, running));
        }
    }

    private void take(List<Pick> picks, boolean inOneStop) {
        for (int i = 0; inOneStop && i < picks.size(); i++) {
            picks.get(i).look();
        }
        Map<Thread, StackTraceElement[]> all = inOneStop ? Thread.getAllStackTraces() : null;
        for (Pick pick : picks) {
            StackTraceElement[] stack =
                inOneStop && !pick.busy.isVirtual() ? all.get(pick.busy.thread) : null;
            if (stack == null) {
                pick.look();
                stack = pick.busy.thread.getStackTrace();
            }
            record(pick, stack);
        }
    }

    private void record(Pick pick, StackTraceElement[] stack) {
        BusyThread busy = pick.busy;
        long now = System.nanoTime();
        int frame = stacks.find(stack, pick.open, busy.stillOpen(), busy.id() != 0);
        if (frame == 0) {
            computingShare -= busy.id() == 0 && pick.state == Thread.State.RUNNABLE ? computingShare / 16 : 0;
            return;
        }
        recorder.watcher.hasSeenWork = true;
        recorder.sites.hasMutedRoots |= busy.id() == 0;
        int state = pick.state == Thread.State.BLOCKED ? SampleState.BLOCKED : StackTree.stateOf(stack);
        if (state != SampleState.WAITING) {
            computingShare += ((state == SampleState.RUNNING ? 1 : 0) - computingShare) / 16;
        }
        long ready = state == SampleState.RUNNING ? (long)(pick.nanos * (1 - pick.running)) : 0;
        StackTree.count(frame, state, pick.nanos - ready, ready);
        log.add(now, busy.id(), frame, state, pick.nanos);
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
