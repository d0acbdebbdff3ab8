package prfruntime.sample;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.WeakHashMap;
import prfruntime.call.BusyThread;
import prfruntime.call.Recorder;
import prfruntime.util.Notices;

/** Finds the threads that may be inside traced calls. */
final class Census {
    static final int MOST_THREADS = 1024;
    /** The JVM has about so many threads of its own. */
    private static final int JVM_THREADS = 16;
    private static final long QUIET_NANOS = 250_000_000;

    /**
     * Threads, of which each stands for so many. The waiting ones are kept apart, or hundreds that are idle
     * would crowd out those that work.
     */
    static final class Group {
        final List<BusyThread> active = new ArrayList<>();
        final List<BusyThread> waiting = new ArrayList<>();
        /** These wait too, and seem to have done so for long. */
        final List<BusyThread> quiet = new ArrayList<>();
        int standsFor;
    }

    /** Methods that sampling calls. An override is the application's code, which the runtime must not run. */
    private static final class Inherited {
        private final String[] names;
        private final WeakHashMap<Class<?>, Boolean> byClass = new WeakHashMap<>();

        Inherited(String... names) {
            this.names = names;
        }

        boolean areOf(Thread thread) {
            Boolean known = byClass.get(thread.getClass());
            if (known == null) {
                known = true;
                try {
                    for (String name : names) {
                        known &=
                            thread.getClass().getMethod(name).getDeclaringClass().getClassLoader() == null;
                    }
                } catch (NoSuchMethodException | LinkageError unreadable) {
                    known = false;
                }
                byClass.put(thread.getClass(), known);
            }
            return known;
        }
    }

    private final Recorder recorder;
    private final Inherited sampled = new Inherited("getState", "getStackTrace");
    private final Inherited hashed = new Inherited("hashCode");

    Census(Recorder recorder) {
        this.recorder = recorder;
    }

    /** Gives the threads whose lanes say so. */
    Group findTraced() {
        long now = System.nanoTime();
        Group traced = new Group();
        List<BusyThread> busy = new ArrayList<>();
        traced.standsFor = recorder.findBusyThreads(busy, MOST_THREADS);
        for (BusyThread each : busy) {
            add(traced, each, now);
        }
        return traced;
    }

    /** Adds the application's other platform threads to a group. */
    void findOthers(Group traced, Group others) {
        IdentityHashMap<Thread, Object> known = new IdentityHashMap<>();
        for (List<BusyThread> part : Arrays.asList(traced.active, traced.waiting, traced.quiet)) {
            for (BusyThread each : part) {
                known.put(each.thread, each);
            }
        }
        ThreadGroup root = Notices.root();
        Thread[] all = new Thread[MOST_THREADS];
        for (int i = root.enumerate(all) - 1; i >= 0; i--) {
            if (!known.containsKey(all[i]) && all[i].getThreadGroup() != root) {
                add(others, new BusyThread(all[i]), 0);
            }
        }
    }

    /**
     * Tells whether to take the stacks of all threads at once. That leaves out virtual threads, hashes every
     * other one, and is wasted on those that are idle.
     */
    boolean suitsOneStop(Group traced, int activeThreads) {
        for (BusyThread each : traced.active) {
            if (each.isVirtual()) {
                return false;
            }
        }
        Thread[] all = new Thread[Math.min(2 * activeThreads + JVM_THREADS, MOST_THREADS)];
        int count = Notices.root().enumerate(all);
        for (int i = 0; i < count; i++) {
            if (!hashed.areOf(all[i])) {
                return false;
            }
        }
        return count < all.length;
    }

    private void add(Group group, BusyThread busy, long now) {
        Thread.State state = sampled.areOf(busy.thread) ? busy.thread.getState() : Thread.State.TERMINATED;
        if (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED) {
            group.active.add(busy);
        } else if (state != Thread.State.TERMINATED) {
            (busy.isQuietSince(now - QUIET_NANOS) ? group.quiet : group.waiting).add(busy);
        }
    }
}
