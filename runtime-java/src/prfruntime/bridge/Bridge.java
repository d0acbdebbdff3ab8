package prfruntime.bridge;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import prfruntime.call.Recorder;
import prfruntime.call.Watcher;
import prfruntime.contract.Part;
import prfruntime.sample.Sampler;
import prfruntime.util.Warning;

/**
 * Starts the runtime's parts, and offers their operations to every copy of {@code Prf}, by name. Those copies
 * lie in other class loaders, so in this package, and no other, JDK interfaces stand for operations.
 * They are no lambdas, because the JDK takes long to link its first one.
 */
public final class Bridge implements Function<String, Map<String, Object>> {
    private Recorder recorder;
    /** The patch starts first, and its profiler then serves the application's lock probes too. */
    private Map<String, Object> ofPatch;

    public Bridge() {}

    /** Starts a part and gives its operations. If it cannot start, it says why and gives none. */
    @Override
    public Map<String, Object> apply(String part) {
        String consequence = "tracing is off";
        try {
            if (part.equals(Part.CORE)) {
                recorder = Recorder.start();
                if (recorder == null) {
                    return new HashMap<>();
                }
                recorder.watcher.observers = new Supplier<Watcher.Observer>() {
                    @Override
                    public Watcher.Observer get() {
                        return Sampler.of(recorder);
                    }
                };
                return CallOperations.of(recorder);
            }
            if (part.equals(Part.LAYER)) {
                consequence = "the layers are off";
                return LayerOperations.start(recorder);
            }
            consequence = "lock profiling is off";
            if (part.equals(Part.PATCH)) {
                ofPatch = PatchOperations.start(recorder);
            }
            return ofPatch != null ? ofPatch : LockOperations.start(recorder);
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError failure) {
            Warning.print(consequence, failure);
            return new HashMap<>();
        }
    }
}
