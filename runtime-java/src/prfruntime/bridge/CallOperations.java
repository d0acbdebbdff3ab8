package prfruntime.bridge;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import prfruntime.call.Frame;
import prfruntime.call.Recorder;
import prfruntime.call.Token;

/** The core's operations; see {@link Bridge}. */
final class CallOperations {
    private CallOperations() {}

    static Map<String, Object> of(Recorder recorder) {
        Map<String, Object> operations = new HashMap<>();
        operations.put("enter", new BiFunction<Object, Object, Object>() {
            @Override
            public Object apply(Object site, Object probe) {
                return recorder.enterAt(site, (String)probe);
            }
        });
        operations.put("exit", new ObjIntConsumer<Object>() {
            @Override
            public void accept(Object call, int line) {
                Frame.exit((Token)call, line);
            }
        });
        operations.put("fail", new BiConsumer<Object, Object>() {
            @Override
            public void accept(Object call, Object thrown) {
                ((Token)call).fail((Throwable)thrown);
            }
        });
        operations.put("end", new BiConsumer<Object, Object>() {
            @Override
            public void accept(Object call, Object result) {
                ((Token)call).end(result);
            }
        });
        operations.put("delegate", new ObjIntConsumer<Object>() {
            @Override
            public void accept(Object call, int constructor) {
                ((Token)call).delegateTo(constructor);
            }
        });
        operations.put("resume", new Consumer<Object>() {
            @Override
            public void accept(Object call) {
                ((Token)call).resume();
            }
        });
        operations.put("miss", new LongConsumer() {
            @Override
            public void accept(long calls) {
                recorder.countMissed(calls);
            }
        });
        operations.put("counters", recorder.heapCounters.byThread);
        operations.put("threadClasses", recorder.heapCounters.favouredThreadClasses);
        return operations;
    }
}
