package prfruntime.lock;

import java.util.HashMap;
import prfruntime.file.Catalog;
import prfruntime.file.Key;
import prfruntime.util.Headroom;
import prfruntime.util.Settings;

/**
 * Takes stacks. That costs microseconds, which on a busy lock would cause contention of its own. So it is
 * done before a thread blocks where possible, and takes only a small part of each lock's time.
 */
final class Stacks {
    /** Walks may take one part in so many of a lock's time. */
    private static final int TIME_PER_WALK_TIME = 8;
    /** A lock that has had no walks for a while may spend so many nanoseconds on them at once. */
    private static final long BURST = 50_000_000;
    /** A walk that took longer was interrupted by a pause, and is charged only this. */
    private static final long LONGEST_WALK = 200_000;
    private static final int DEEPEST = 256;

    final int contentionDepth = Settings.count("prf.locks.depth", 10, DEEPEST);
    final int creationDepth = Settings.count("prf.locks.creation.depth", 0, DEEPEST);
    private final boolean takesAll = Settings.isOn("prf.locks.all.stacks");
    private final SpaceBudget budget;
    private final HashMap<String, Integer> keys = new HashMap<>();

    Stacks(Catalog catalog) {
        budget = new SpaceBudget(catalog, 3);
        frames(1); // The JDK sets up classes for its first stack.
    }

    /**
     * Gives the key of the calling thread's stack, or NONE if the lock's budget allows no walk. Threads race
     * for that budget, which only makes it inexact.
     */
    int ofContention(LockState state, boolean hasTimeToSpare) {
        if (contentionDepth == 0) {
            return Key.NONE;
        }
        if (hasTimeToSpare || takesAll) {
            return keyOf(frames(contentionDepth));
        }
        long start = System.nanoTime();
        long debt = state.walkBudgetUsedUntil == 0 ? 0 : Math.max(state.walkBudgetUsedUntil - start, 0);
        if (debt > BURST * TIME_PER_WALK_TIME) {
            return Key.NONE;
        }
        int key = keyOf(frames(contentionDepth));
        state.walkBudgetUsedUntil =
            start + debt + TIME_PER_WALK_TIME * Math.min(System.nanoTime() - start, LONGEST_WALK);
        return key;
    }

    int ofCreation() {
        return keyOf(frames(creationDepth));
    }

    /** Gives the stack's key, or NONE if there is no room for it. */
    private synchronized int keyOf(String frames) {
        Integer known = keys.get(frames);
        if (known != null) {
            return known;
        }
        Headroom.require();
        int key = budget.addKey(LockRecords.STACK_KEY, frames, Key.NONE, Key.NONE);
        if (key != Key.NONE) {
            keys.put(frames, key);
        }
        return key;
    }

    /** Gives a point for the code that uses one of the JDK's locks, queues or maps. */
    static String callerSite() {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        int first = firstOf(stack);
        int caller = first;
        while (caller < stack.length && isLibrary(stack[caller].getClassName())) {
            caller++;
        }
        return Point.at(lines(stack, caller < stack.length ? caller : first, 1));
    }

    private static boolean isLibrary(String name) {
        return name.startsWith("java.util.concurrent.") || name.startsWith("java.util.Collections$") ||
            name.equals("java.lang.Thread") || name.startsWith("java.lang.VirtualThread");
    }

    private static String frames(int depth) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        return lines(stack, firstOf(stack), depth);
    }

    /** Gives the first frame that is neither ours nor inside a lock. */
    private static int firstOf(StackTraceElement[] stack) {
        int first = 0;
        while (first < stack.length - 1 && isProfilerOrLock(stack[first].getClassName())) {
            first++;
        }
        return first;
    }

    /** A copy of {@code Prf} lies in one of the application's packages. */
    private static boolean isProfilerOrLock(String name) {
        return name.contains("prfruntime") || name.startsWith("java.util.concurrent.locks.") ||
            name.equals("java.util.concurrent.Semaphore");
    }

    private static String lines(StackTraceElement[] stack, int first, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = first; i < stack.length && i < first + depth; i++) {
            StackTraceElement frame = stack[i];
            String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
            text.append(i > first ? "\n" : "").append(Point.line(frame.getClassName())).append('.');
            text.append(Point.line(frame.getMethodName())).append('(').append(Point.line(file));
            text.append(frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "").append(')');
        }
        return text.toString();
    }
}
