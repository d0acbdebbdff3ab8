package prfruntime.v1;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives a platform thread its ID. Where a subclass overrides getId(), that is the application's code, and a
 * negative number stands in. What is known of a class is kept in a JDK type, which holds no class loader.
 */
final class ThreadIds extends ClassValue<AtomicInteger> {
    private static final int UNASKED = 0, ASKED = 1, INHERITS = 2, OVERRIDES = 3;
    /** Short, as the waiting thread may hold the class loader's lock, and only its ID is at stake. */
    private static final long PATIENCE_NANOS = 250_000_000;

    /** For a helper: reflection loads classes, which could deadlock a thread that holds a lock. */
    static final class Inquiry implements Runnable {
        private final Class<?> type;
        private final AtomicInteger answer;

        Inquiry(Class<?> type, AtomicInteger answer) {
            this.type = type;
            this.answer = answer;
        }

        @Override
        public void run() {
            try {
                answer.set(type.getMethod("getId").getDeclaringClass() == Thread.class ? INHERITS
                                                                                       : OVERRIDES);
            } catch (ReflectiveOperationException | LinkageError | RuntimeException |
                     OutOfMemoryError unknown) {
                answer.set(OVERRIDES);
            }
        }
    }

    long of(Thread thread) {
        Class<?> type = thread.getClass();
        boolean isOfJdk = type.getName().startsWith("java.") || type.getName().startsWith("jdk.internal.");
        return isOfJdk || inherits(type) ? thread.getId() : -2L - System.identityHashCode(thread);
    }

    private boolean inherits(Class<?> type) {
        AtomicInteger answer = get(type);
        if (answer.compareAndSet(UNASKED, ASKED)) {
            try {
                Prf.helper(new Inquiry(type, answer)).start();
            } catch (RuntimeException | VirtualMachineError refused) {
                answer.set(UNASKED);
            }
        }
        for (long waited = 0; answer.get() == ASKED && waited < PATIENCE_NANOS;) {
            waited += Prf.pause();
        }
        return answer.get() == INHERITS;
    }

    @Override
    protected AtomicInteger computeValue(Class<?> type) {
        return new AtomicInteger(UNASKED);
    }
}
