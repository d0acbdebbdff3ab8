package prfruntime.bridge;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import prfruntime.call.Recorder;
import prfruntime.lock.LockProfiler;
import prfruntime.lock.LockToken;

/** The lock profiler's operations; see {@link Bridge}. */
final class LockOperations {
    private LockOperations() {}

    static Map<String, Object> start(Recorder recorder) throws IOException {
        return of(new LockProfiler(recorder));
    }

    static Map<String, Object> of(LockProfiler profiler) {
        Map<String, Object> operations = new HashMap<>();
        operations.put("lock", new BiFunction<Object, Object, Object>() {
            @Override
            public Object apply(Object lock, Object point) {
                return profiler.begin(lock, (String)point);
            }
        });
        operations.put("locked", new ObjIntConsumer<Object>() {
            @Override
            public void accept(Object attempt, int outcome) {
                ((LockToken)attempt).complete(outcome != 0);
            }
        });
        return operations;
    }
}
