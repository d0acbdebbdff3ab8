package prfruntime.bridge;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import prfruntime.call.Recorder;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;

/** The layers' operations; see {@link Bridge}. */
final class LayerOperations {
    private LayerOperations() {}

    static Map<String, Object> start(Recorder recorder) {
        Layers layers = new Layers(recorder);
        Map<String, Object> operations = new HashMap<>();
        operations.put("begin", new BiFunction<Object, Object, Object>() {
            @Override
            public Object apply(Object arguments, Object point) {
                Object[] objects = (Object[])arguments;
                return layers.begin(objects[0], objects[1], objects[2], (String)point);
            }
        });
        operations.put("replace", new BiFunction<Object, Object, Object>() {
            @Override
            public Object apply(Object call, Object task) {
                return ((LayerCall)call).replace(task);
            }
        });
        return operations;
    }
}
