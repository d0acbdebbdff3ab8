package prfruntime.v1;

import java.util.function.BiFunction;
import prfruntime.contract.Part;
import prfruntime.util.Warning;

/**
 * What the patched classes of the JDK call in place of {@link Prf}. The JVM uses them long before it can open
 * a file, so they do nothing until the launcher is about to load the main class.
 */
public final class JdkProbes {
    /** It is bound last, and so tells that the patch has started. */
    private static volatile BiFunction<Object[], String, Object> lockBin;

    private JdkProbes() {}

    /** The first thing that ConcurrentHashMap's initializer does, and so before any patched code has run. */
    public static void check() {
        JdkBuild.requireRelease();
    }

    /** The first thing that the launcher does. */
    @SuppressWarnings("unchecked")
    public static synchronized void launch() {
        if (Prf.runtime != null) {
            return;
        }
        JdkBuild.requireBuild();
        Prf.adopt(new PartLoader());
        try {
            Startup code = new Startup(Part.PATCH, null);
            if (Prf.bind(Part.CORE, code) && Prf.bind(Part.PATCH, code)) {
                lockBin =
                    (BiFunction<Object[], String, Object>)Prf.runtime.apply(Part.PATCH, null).get("lockBin");
            }
        } catch (RuntimeException | LinkageError | OutOfMemoryError failure) {
            Warning.print("the JDK patch is off", failure);
        }
    }

    /** Gives the patch's runtime, or null if it is of another build. */
    public static synchronized Object runtimeFor(String build) {
        launch();
        return build.equals(Prf.BUILD) ? Prf.runtime : null;
    }

    public static Object lock(Object lock, String point) {
        return lockBin == null ? null : Prf.lock(lock, point);
    }

    public static Object lockBin(Object bin, Object map, String point) {
        try {
            return lockBin == null ? null : lockBin.apply(new Object[] {bin, map}, point);
        } catch (OutOfMemoryError full) {
            Prf.countMissed(1);
            return null;
        }
    }

    // The checks keep Prf from being loaded while the JVM starts.

    public static void locked(Object attempt, int outcome) {
        if (attempt != null) {
            Prf.locked(attempt, outcome);
        }
    }

    public static void end(Object view, Object attempt) {
        if (attempt != null) {
            Prf.end(view, attempt);
        }
    }

    public static void fail(Throwable thrown, Object attempt) {
        if (attempt != null) {
            Prf.fail(thrown, attempt);
        }
    }
}
