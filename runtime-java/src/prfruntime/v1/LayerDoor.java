package prfruntime.v1;

import java.util.function.BiFunction;

/** The way to {@link Layers}, which keeps their classes out of a program that has none. */
final class LayerDoor extends LatePart implements BiFunction<String, Object[], Object> {
    private final Recorder recorder;
    private Layers layers;

    LayerDoor(Recorder recorder) {
        this.recorder = recorder;
    }

    @Override
    void load() {
        try {
            layers = new Layers(recorder);
        } catch (ClassNotFoundException | LinkageError | RuntimeException | OutOfMemoryError failure) {
            Warning.print("the layers are off", failure);
        }
    }

    /** For another copy of the runtime. */
    @Override
    public Object apply(String point, Object[] objects) {
        return begin(objects[0], objects[1], objects[2], point);
    }

    Object begin(Object receiver, Object first, Object second, String point) {
        try {
            if (isReady() && layers != null) {
                return layers.begin(receiver, first, second, point);
            }
        } catch (LinkageError | RuntimeException | OutOfMemoryError failure) {
            // Counted below, so that every view warns.
        }
        recorder.accept(1);
        return null;
    }
}
