package prfruntime.v1;

/**
 * What the patched classes of the JDK call in place of {@link Prf}. The JVM uses them long before it can open
 * a file, so they do nothing until the launcher is about to load the main class.
 */
public final class JdkProbes {
    private static volatile PatchedLocks locks;
    private static boolean hasStarted;

    private JdkProbes() {}

    /** The first thing that ConcurrentHashMap's initializer does, and so before any patched code has run. */
    public static void check() {
        JdkBuild.requireRelease();
    }

    /** The first thing that the launcher does. */
    public static void launch() {
        start();
    }

    /** Gives the lock profiler, or null if it could not start. */
    public static synchronized Object start() {
        if (hasStarted) {
            return locks;
        }
        hasStarted = true;
        JdkBuild.requireBuild();
        try {
            Object started = Prf.started();
            if (started instanceof Recorder) {
                LockPreload.classes();
                Recorder recorder = (Recorder)started;
                recorder.locks.locks = locks = new PatchedLocks(recorder);
                String hosts = System.getProperty(Startup.HOSTS_PROPERTY, "");
                System.setProperty(Startup.HOSTS_PROPERTY, LockDoor.PATCH + "," + hosts);
            } else if (started == null) {
                Warning.print("the JDK patch is off: start-up took too long");
            }
        } catch (Exception | LinkageError | OutOfMemoryError failure) {
            Warning.print("the JDK patch is off", failure);
        }
        return locks;
    }

    public static Object lock(Object lock, String point) {
        PatchedLocks ready = locks;
        return ready == null ? null : ready.apply(lock, point);
    }

    public static Object lockBin(Object bin, Object map, String point) {
        PatchedLocks ready = locks;
        return ready == null ? null : ready.enterBin(bin, map, point);
    }

    public static void locked(Object attempt, int outcome) {
        if (attempt != null) {
            ((LockAttempt)attempt).accept(outcome);
        }
    }

    public static void end(Object view, Object attempt) {
        if (attempt != null) {
            ((LockAttempt)attempt).accept(view, 0);
        }
    }

    public static void fail(Throwable thrown, Object attempt) {
        if (attempt != null) {
            ((LockAttempt)attempt).accept(thrown);
        }
    }
}
