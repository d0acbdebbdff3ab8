package prfruntime.v1;

import java.util.function.BiFunction;

/** The way to {@link Locks}, which keeps their classes out of a program that profiles none. */
final class LockDoor extends LatePart implements BiFunction<Object, String, Object> {
    static final String PATCH = "java.util.concurrent.locks.PrfPatch";

    private final Recorder recorder;
    volatile BiFunction<Object, String, Object> locks;

    LockDoor(Recorder recorder) {
        this.recorder = recorder;
    }

    @Override
    void load() {
        try {
            BiFunction<Object, String, Object> found = ofPatch();
            if (found == null) {
                LockPreload.classes();
                found = new Locks(recorder);
            }
            locks = found;
        } catch (Exception | LinkageError | OutOfMemoryError failure) {
            Warning.print("lock profiling is off", failure);
        }
    }

    /** An agent's copy may have started before the JDK patch. Two profilers would count each lock twice. */
    @SuppressWarnings("unchecked")
    private static BiFunction<Object, String, Object> ofPatch() throws ReflectiveOperationException {
        try {
            return (BiFunction<Object, String, Object>)Class.forName(PATCH).getMethod("start").invoke(null);
        } catch (ClassNotFoundException unpatched) {
            return null;
        }
    }

    @Override
    public Object apply(Object lock, String point) {
        BiFunction<Object, String, Object> ready = locks;
        if (ready == null && (!isReady() || (ready = locks) == null)) {
            recorder.accept(1);
            return null;
        }
        return ready.apply(lock, point);
    }
}
