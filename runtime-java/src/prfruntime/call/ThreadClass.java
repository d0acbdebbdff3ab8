package prfruntime.call;

import java.lang.ref.WeakReference;
import prfruntime.util.Errand;

/**
 * Finds out whether a subclass of Thread inherits getId(). An override is the application's code, which a
 * probe must not run. A helper thread does the reflection, because that loads classes, which could deadlock
 * a thread that holds a lock. Classes are held weakly.
 */
final class ThreadClass extends Errand {
    /** No thread has this ID. */
    static final long UNKNOWN = -1;
    /** This is short, as the waiting thread may hold the class loader's lock, and only its ID is at stake. */
    private static final long PATIENCE_NANOS = 250_000_000;
    /** A cache of the classes that inherit the method, by the low bits of their identity hash. */
    private static final WeakReference<?>[] INHERITING = new WeakReference<?>[ 256 ];

    /** The two classes of that kind whose threads last became busy. Probes compare these without a search. */
    static final Class<?>[] FAVOURED = new Class<?>[ 2 ];

    private static ThreadClass newest;

    private final WeakReference<Class<?>> type;
    private ThreadClass older;
    private boolean inherits;

    private ThreadClass(Class<?> type, ThreadClass older) {
        super(PATIENCE_NANOS);
        this.type = new WeakReference<>(type);
        this.older = older;
    }

    /** Gives the thread's ID without waiting, or UNKNOWN until {@link #idOf} has found getId() safe. */
    static long knownIdOf(Thread thread) {
        Class<?> type = thread.getClass();
        if (type == Thread.class || type == FAVOURED[0] || type == FAVOURED[1]) {
            return thread.getId();
        }
        WeakReference<?> cached = INHERITING[placeOf(type)];
        return cached != null && cached.get() == type ? thread.getId() : UNKNOWN;
    }

    /**
     * Gives the calling thread's ID, or a number under -1 in place of an overridden one. It gives UNKNOWN to
     * a probe that the thread runs into while it makes the helper.
     */
    static long idOf(Thread thread) {
        if (knownIdOf(thread) == UNKNOWN) {
            Class<?> type = thread.getClass();
            ThreadClass known = of(type);
            if (known.isOwnWork()) {
                return UNKNOWN;
            }
            boolean isOfJdk =
                type.getName().startsWith("java.") || type.getName().startsWith("jdk.internal.");
            if (!isOfJdk && !(known.await() && known.inherits)) {
                return -2L - System.identityHashCode(thread);
            }
            INHERITING[placeOf(type)] = known.type;
        }
        return thread.getId();
    }

    /** A favoured class is held strongly, so its loader must be one that the runtime keeps alive anyway. */
    static void favour(Thread thread) {
        Class<?> type = thread.getClass();
        if (type == Thread.class || type == FAVOURED[0] || type == FAVOURED[1] ||
            knownIdOf(thread) == UNKNOWN) {
            return;
        }
        try {
            ClassLoader kept = ThreadClass.class.getClassLoader().getClass().getClassLoader();
            while (kept != null && kept != type.getClassLoader()) {
                kept = kept.getParent();
            }
            if (kept == type.getClassLoader()) {
                FAVOURED[1] = FAVOURED[0];
                FAVOURED[0] = type;
            }
        } catch (SecurityException denied) {
            // Its threads take the longer way.
        }
    }

    private static int placeOf(Class<?> type) {
        return System.identityHashCode(type) & (INHERITING.length - 1);
    }

    /** The search also unlinks the classes that were unloaded. */
    private static synchronized ThreadClass of(Class<?> type) {
        for (ThreadClass known = newest; known != null; known = known.older) {
            if (known.type.get() == type) {
                return known;
            }
            while (known.older != null && known.older.type.get() == null) {
                known.older = known.older.older;
            }
        }
        return newest = new ThreadClass(type, newest);
    }

    @Override
    protected void work() throws NoSuchMethodException {
        inherits = type.get().getMethod("getId").getDeclaringClass() == Thread.class;
    }

    @Override
    protected void fail(Throwable cause) {
        // The class counts as one that overrides the method.
    }
}
