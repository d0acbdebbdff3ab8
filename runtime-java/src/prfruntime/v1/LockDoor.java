package prfruntime.v1;

import java.util.function.BiFunction;

/** The way to {@link Locks}, which keeps their classes out of a program that profiles none. */
final class LockDoor extends LatePart implements BiFunction<Object, String, Object> {
    private final Recorder recorder;
    volatile Locks locks;

    LockDoor(Recorder recorder) {
        this.recorder = recorder;
    }

    @Override
    void load() {
        try {
            LockPreload.classes();
            locks = new Locks(recorder);
        } catch (Exception | LinkageError | OutOfMemoryError failure) {
            Warning.print("lock profiling is off", failure);
        }
    }

    @Override
    public Object apply(Object lock, String point) {
        Locks ready = locks;
        if (ready == null && (!isReady() || (ready = locks) == null)) {
            recorder.accept(1);
            return null;
        }
        return ready.begin(lock, null, point);
    }
}
