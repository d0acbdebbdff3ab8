package prfruntime.call;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import prfruntime.util.Errand;

/**
 * Gives a platform thread its ID. Where a subclass overrides getId(), that is the application's code, and a
 * negative number stands in.
 *
 * <p>For each class it keeps whether that inherits the method, or a weak reference to the inquiry while that
 * is under way. Those are JDK types, so the class does not hold the runtime's class loader.
 */
final class ThreadIds extends ClassValue<AtomicReference<Object>> {
    /** Short, as the waiting thread may hold the class loader's lock, and only its ID is at stake. */
    private static final long PATIENCE_NANOS = 250_000_000;

    /** Reflection loads classes, which could deadlock a thread that holds a lock. */
    private static final class Inquiry extends Errand {
        private final Class<?> type;
        private final AtomicReference<Object> known;

        Inquiry(Class<?> type, AtomicReference<Object> known) {
            super(PATIENCE_NANOS);
            this.type = type;
            this.known = known;
        }

        @Override
        protected void work() throws NoSuchMethodException {
            known.set(type.getMethod("getId").getDeclaringClass() == Thread.class);
        }

        @Override
        protected void fail(Throwable cause) {
            known.set(false);
        }
    }

    long of(Thread thread) {
        Class<?> type = thread.getClass();
        boolean isOfJdk = type.getName().startsWith("java.") || type.getName().startsWith("jdk.internal.");
        return isOfJdk || inherits(type) ? thread.getId() : -2L - System.identityHashCode(thread);
    }

    private boolean inherits(Class<?> type) {
        AtomicReference<Object> known = get(type);
        Object state = known.get();
        if (!(state instanceof Boolean)) {
            Inquiry inquiry = state == null ? null : (Inquiry)((WeakReference<?>)state).get();
            if (inquiry == null) {
                inquiry = new Inquiry(type, known);
                known.compareAndSet(state, new WeakReference<>(inquiry));
            }
            inquiry.await();
        }
        return Boolean.TRUE.equals(known.get());
    }

    @Override
    protected AtomicReference<Object> computeValue(Class<?> type) {
        return new AtomicReference<>();
    }
}
