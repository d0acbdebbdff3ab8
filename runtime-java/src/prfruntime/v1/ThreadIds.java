package prfruntime.v1;

/** Gives a platform thread its ID. The value says whether a class of threads leaves getId() to the JDK. */
final class ThreadIds extends ClassValue<Boolean> {
    /** Reflection loads classes, which could deadlock a thread that holds one of the application's locks. */
    static final class Inquiry extends LatePart {
        private final Class<?> type;
        private boolean inherits;

        Inquiry(Class<?> type) {
            this.type = type;
        }

        @Override
        void load() {
            try {
                inherits = type.getMethod("getId").getDeclaringClass() == Thread.class;
            } catch (ReflectiveOperationException | LinkageError | RuntimeException |
                     OutOfMemoryError unknown) {
                // As if overridden.
            }
        }
    }

    /**
     * Where a subclass overrides getId(), that is the application's code, and a negative number stands in.
     */
    long of(Thread thread) {
        Class<?> type = thread.getClass();
        return type == Thread.class || get(type) ? thread.getId() : -2L - System.identityHashCode(thread);
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
        if (type.getName().startsWith("java.") || type.getName().startsWith("jdk.internal.")) {
            return true;
        }
        Inquiry inquiry = new Inquiry(type);
        return inquiry.isReady() && inquiry.inherits;
    }
}
