package prfruntime.file;

import java.nio.LongBuffer;

/**
 * Counts the exceptions of one class that began in one method and got no further than another. An exception
 * is counted at once against the caller it reaches, and moved if it leaves that caller too; so the counts are
 * right whenever the process dies.
 */
public final class Failure {
    public final int id;
    final String type;
    public final Key origin;
    final int stopper;
    final Failure next;
    private final LongBuffer words;
    private final int counter;

    Failure(int id, String type, Key origin, int stopper, LongBuffer words, int counter) {
        this.id = id;
        this.type = type;
        this.origin = origin;
        this.stopper = stopper;
        this.words = words;
        this.counter = counter;
        next = origin.failures;
    }

    public synchronized void add(int count) {
        words.put(counter, words.get(counter) + count);
    }
}
