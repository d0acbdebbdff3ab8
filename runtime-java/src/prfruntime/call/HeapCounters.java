package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.util.ArrayList;
import java.util.Arrays;
import prfruntime.contract.GateState;
import prfruntime.file.Table;
import prfruntime.util.Headroom;

/**
 * Counts muted calls on the heap for {@code prf.adaptive=true}, in code that a gate has inline. A store to
 * the file would double the time of a program that is made of tiny methods.
 *
 * <p>That is worth its one drawback only after many calls: a JVM that is killed loses the last moment's
 * counts. The watcher copies the sums to the file, and a shutdown hook does so a last time. While there are
 * not both, no thread finds its counters, and a {@link Counter} counts each call in the file.
 */
public final class HeapCounters implements Runnable {
    private static final int CALLS_IN_FILE = 20_000_000, STEP = 1024;
    private static final int MOST_METHODS = 4096;
    /** The counters take at most one part in so many of the heap. */
    private static final int HEAP_SHARE = 64;
    private static final long NOBODY = Long.MIN_VALUE;

    /** Threads' counters by the low bits of their IDs. The first element of each is its thread's whole ID. */
    public final long[][] byThread = new long[GateState.COUNTING_THREADS][];
    public final Class<?>[] favouredThreadClasses = ThreadClass.FAVOURED;

    /** The calls that have been counted in the file, roughly. Their gates stay open for the first ones. */
    private int inFile;
    private final Recorder recorder;
    private final ArrayList<long[]> all = new ArrayList<>();
    /** The word of each method's sum in the file, or 0. */
    private int[] sums = new int[1];
    private Thread hook;

    HeapCounters(Recorder recorder) {
        this.recorder = recorder;
        Arrays.fill(byThread, new long[] {NOBODY});
    }

    /** Takes a method's count in the file, and tells whether it is time to count on the heap. */
    boolean isDue(long count) {
        if (inFile < CALLS_IN_FILE && count % STEP == 0) {
            inFile += STEP;
        }
        return inFile >= CALLS_IN_FILE;
    }

    /** Gives the method's place among the counters, which is beyond them if there is no room. */
    synchronized int add(int key) {
        int record = sums.length < MOST_METHODS ? recorder.catalog.addRecord(Table.COUNTER, 2, key) : 0;
        if (record == 0) {
            return MOST_METHODS;
        }
        sums = Arrays.copyOf(sums, sums.length + 1);
        sums[sums.length - 1] = record + 1;
        return sums.length - 1;
    }

    /**
     * Lets the threads find their counters, and tells whether it has. {@code renews} replaces a hook that is
     * there, since that keeps what it has inherited from the thread that made it.
     */
    boolean enable(boolean renews) {
        if ((hook != null && !renews) || sums.length == 1) {
            return false;
        }
        Headroom.require();
        try {
            Thread fresh = Watcher.newThread(this, "prf-count");
            Runtime.getRuntime().addShutdownHook(fresh);
            replaceHook(fresh);
            return true;
        } catch (RuntimeException deniedOrEnding) {
            return false;
        }
    }

    private synchronized void replaceHook(Thread fresh) {
        try {
            if (hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (RuntimeException ending) {
            // No hook can be added again either.
        }
        hook = fresh;
    }

    /** Gives counters to the platform thread of a lane, if they are enabled. */
    synchronized void admit(Lane lane) {
        Thread thread = hook == null || lane.virtual || lane.threadId <= 0 ? null : lane.owner.get();
        if (thread == null || !thread.isAlive()) {
            return;
        }
        LaneDetail detail = lane.detail();
        if (detail.heapCounters == null) {
            if (8L * MOST_METHODS * all.size() > Runtime.getRuntime().maxMemory() / HEAP_SHARE) {
                return;
            }
            detail.heapCounters = new long[MOST_METHODS];
            all.add(detail.heapCounters);
        }
        ThreadClass.favour(thread);
        detail.heapCounters[0] = lane.threadId;
        byThread[(int)lane.threadId & (byThread.length - 1)] = detail.heapCounters;
    }

    /** Copies the sums to the file, and tells whether any has changed. */
    synchronized boolean flush() {
        boolean hasChanged = false;
        for (int place = 1; place < sums.length; place++) {
            long sum = 0;
            for (int i = 0; i < all.size(); i++) {
                sum += all.get(i)[place];
            }
            if (sum != WORDS.get(sums[place])) {
                WORDS.put(sums[place], sum);
                hasChanged = true;
            }
        }
        return hasChanged;
    }

    /** Disables the counters, and lets go of the hook, which keeps a class loader alive. */
    @Override
    public synchronized void run() {
        for (int i = 0; i < all.size(); i++) {
            all.get(i)[0] = NOBODY;
        }
        flush();
        replaceHook(null);
    }
}
