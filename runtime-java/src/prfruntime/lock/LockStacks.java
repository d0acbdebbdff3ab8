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
final class LockStacks {
    private static final int SHARE_OF_TIME = 8;
    /** The walks that a quiet lock has saved up for. */
    private static final long BURST = 50_000_000;
    /** A longer walk was paused. */
    private static final long LONGEST_WALK = 200_000;
    private static final int DEEPEST = 256;

    final int contentionDepth = Settings.count("prf.locks.depth", 10, DEEPEST);
    final int creationDepth = Settings.count("prf.locks.creation.depth", 0, DEEPEST);
    private final boolean takesAll = Settings.isOn("prf.locks.all.stacks");
    private final LockRoom room;
    private final HashMap<String, Integer> keys = new HashMap<>();

    LockStacks(Catalog catalog) {
        room = new LockRoom(catalog, 3);
        frames(1); // The JDK sets up classes for its first stack.
    }

    /**
     * NONE if it is not taken. Threads race for the lock's account of walks, which only makes that inexact.
     */
    int ofContention(LockState lock, boolean isFree) {
        if (contentionDepth == 0) {
            return Key.NONE;
        }
        if (isFree || takesAll) {
            return keyOf(frames(contentionDepth));
        }
        long start = System.nanoTime();
        long debt = lock.walksPaidAt == 0 ? 0 : Math.max(lock.walksPaidAt - start, 0);
        if (debt > BURST * SHARE_OF_TIME) {
            return Key.NONE;
        }
        int key = keyOf(frames(contentionDepth));
        lock.walksPaidAt = start + debt + SHARE_OF_TIME * Math.min(System.nanoTime() - start, LONGEST_WALK);
        return key;
    }

    int ofCreation() {
        return keyOf(frames(creationDepth));
    }

    /** NONE if there is no room for it. */
    private synchronized int keyOf(String frames) {
        Integer known = keys.get(frames);
        if (known != null) {
            return known;
        }
        Headroom.require();
        int key = room.addKey(LockRecords.STACK_KEY, frames, Key.NONE, Key.NONE);
        if (key != Key.NONE) {
            keys.put(frames, key);
        }
        return key;
    }

    /** A point for the code that uses one of the JDK's locks, queues or maps. */
    static String user() {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        int first = firstOf(stack);
        int user = first;
        while (user < stack.length && isLibrary(stack[user].getClassName())) {
            user++;
        }
        return LockPoint.at(lines(stack, user < stack.length ? user : first, 1));
    }

    private static boolean isLibrary(String name) {
        return name.startsWith("java.util.concurrent.") || name.startsWith("java.util.Collections$") ||
            name.equals("java.lang.Thread") || name.startsWith("java.lang.VirtualThread");
    }

    private static String frames(int depth) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        return lines(stack, firstOf(stack), depth);
    }

    /** The first frame that is neither ours nor inside a lock. */
    private static int firstOf(StackTraceElement[] stack) {
        int first = 0;
        while (first < stack.length - 1 && isPlumbing(stack[first].getClassName())) {
            first++;
        }
        return first;
    }

    /** A copy of {@code Prf} lies in one of the application's packages. */
    private static boolean isPlumbing(String name) {
        return name.contains("prfruntime") || name.startsWith("java.util.concurrent.locks.") ||
            name.equals("java.util.concurrent.Semaphore");
    }

    private static String lines(StackTraceElement[] stack, int first, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = first; i < stack.length && i < first + depth; i++) {
            StackTraceElement frame = stack[i];
            String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
            text.append(i > first ? "\n" : "").append(LockPoint.line(frame.getClassName())).append('.');
            text.append(LockPoint.line(frame.getMethodName())).append('(').append(LockPoint.line(file));
            text.append(frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "").append(')');
        }
        return text.toString();
    }
}
