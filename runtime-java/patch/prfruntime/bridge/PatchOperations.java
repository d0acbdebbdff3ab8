package prfruntime.bridge;

import java.io.IOException;
import java.util.Map;
import java.util.function.BiFunction;
import prfruntime.call.Recorder;
import prfruntime.lock.PatchedProfiler;

/** The lock profiler's operations under the JDK patch; see {@link Bridge}. */
final class PatchOperations {
    private PatchOperations() {}

    static Map<String, Object> start(Recorder recorder) throws IOException {
        PatchedProfiler profiler = new PatchedProfiler(recorder);
        Map<String, Object> operations = LockOperations.of(profiler);
        operations.put("lockBin", new BiFunction<Object, Object, Object>() {
            @Override
            public Object apply(Object arguments, Object point) {
                Object[] objects = (Object[])arguments;
                return profiler.enterBin(objects[0], objects[1], (String)point);
            }
        });
        return operations;
    }
}
