package prfruntime.v1;

/**
 * Takes stacks. That costs microseconds while the lock is held, and so causes contention of its own. Short
 * delays therefore get a stack only while that stays a small part of the time that threads wait anyway.
 */
final class LockStacks {
    private static final long ALWAYS_FROM = 1_000_000;
    private static final long MOST_CREDIT = 50_000_000;
    private static final int CREDIT_SHARE = 32;
    private static final int DEEPEST = 256;

    final int contentionDepth = Settings.count("prf.locks.depth", 10, DEEPEST);
    final int creationDepth = Settings.count("prf.locks.creation.depth", 0, DEEPEST);
    private final LockLedger ledger;
    /** Threads race for it, which only makes the share inexact. */
    private long credit = MOST_CREDIT;

    LockStacks(LockLedger ledger) {
        this.ledger = ledger;
        frames(1); // The JDK sets up classes for its first stack.
    }

    int ofContention(long delay) {
        credit = Math.min(credit + delay / CREDIT_SHARE, MOST_CREDIT);
        if (contentionDepth == 0 || (credit < 0 && delay < ALWAYS_FROM)) {
            return Key.NONE;
        }
        long start = System.nanoTime();
        int key = ledger.stack(frames(contentionDepth));
        credit -= Math.min(System.nanoTime() - start, ALWAYS_FROM);
        return key;
    }

    int ofCreation() {
        return ledger.stack(frames(creationDepth));
    }

    /** A point for the code that called one of the JDK's locks. */
    String caller() {
        return ("a-." + frames(1)).intern();
    }

    /** From the first frame that is neither ours nor inside a lock. */
    private static String frames(int depth) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        String ours = LockStacks.class.getName();
        ours = ours.substring(0, ours.lastIndexOf('.') + 1);
        int first = 0;
        while (first < stack.length - 1 && isPlumbing(stack[first].getClassName(), ours)) {
            first++;
        }
        StringBuilder text = new StringBuilder();
        for (int i = first; i < stack.length && i < first + depth; i++) {
            StackTraceElement frame = stack[i];
            String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
            text.append(i > first ? "\n" : "").append(LockLedger.line(frame.getClassName())).append('.');
            text.append(LockLedger.line(frame.getMethodName())).append('(').append(LockLedger.line(file));
            text.append(frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "").append(')');
        }
        return text.toString();
    }

    private static boolean isPlumbing(String name, String ours) {
        return name.startsWith(ours) || name.contains("prfruntime.") ||
            name.startsWith("java.util.concurrent.locks.") || name.equals("java.util.concurrent.Semaphore");
    }
}
