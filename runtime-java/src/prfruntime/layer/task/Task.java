package prfruntime.layer.task;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import prfruntime.call.Token;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.RequestPart;

/**
 * Runs the application's task as part of a request. It is called through whichever interface the task was
 * given as.
 */
@SuppressWarnings("unchecked")
abstract class Task {
    static final String COLLECTION = "java.util.Collection";

    // The methods through which a task can be called.
    private static final int RUN = 0;
    private static final int CALL = 1;
    private static final int GET = 2;
    private static final int APPLY = 3;
    private static final int APPLY_TWO = 4;
    private static final int ACCEPT = 5;
    private static final int ACCEPT_TWO = 6;

    private final Layers layers;
    private final Object task;
    private final RequestPart request;

    Task(Layers layers, Object task, RequestPart request) {
        this.layers = layers;
        this.task = task;
        this.request = request;
    }

    /** Gives a wrapper of the declared type. For a collection, it gives a list of wrapped Callables. */
    static Object wrap(Layers layers, Object task, String declaredType, RequestPart request) {
        switch (declaredType) {
        case COLLECTION:
            List<Object> wrapped = new ArrayList<>();
            for (Object each : (Collection<?>)task) {
                wrapped.add(each == null ? null : new Unary(layers, each, request));
            }
            return wrapped;
        case "java.lang.Runnable":
            return new Plain(layers, task, request);
        case "java.util.function.BiFunction":
            return new Binary(layers, task, request);
        default:
            return new Unary(layers, task, request);
        }
    }

    /** {@code E} lets a checked exception through as it is. */
    final <E extends Throwable> Object perform(int method, Object first, Object second) throws E {
        LayerCall call = RunHandler.beginWrapped(layers, task, request);
        Object result = null;
        try {
            if (method == RUN) {
                ((Runnable)task).run();
            } else if (method == CALL) {
                result = ((Callable<?>)task).call();
            } else if (method == GET) {
                result = ((Supplier<?>)task).get();
            } else if (method == APPLY) {
                result = ((Function<Object, ?>)task).apply(first);
            } else if (method == APPLY_TWO) {
                result = ((BiFunction<Object, Object, ?>)task).apply(first, second);
            } else if (method == ACCEPT) {
                ((Consumer<Object>)task).accept(first);
            } else {
                ((BiConsumer<Object, Object>)task).accept(first, second);
            }
        } catch (Throwable thrown) {
            Token.failIfBegun(call, thrown);
            throw(E) thrown;
        }
        try {
            Token.exitIfBegun(call, 0);
        } catch (VirtualMachineError exhausted) {
            // The end of its caller repairs that.
        }
        return result;
    }

    /** The text of a future includes that of its task, and must not show the wrapper. */
    @Override
    public final String toString() {
        return task.toString();
    }

    /** A lambda that captures nothing is one object however often it is handed off, and a queue can tell. */
    @Override
    public final boolean equals(Object other) {
        return other == task || (other instanceof Task && ((Task)other).task == task);
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(task);
    }

    /**
     * The only wrapper that the application can see: in a queue, a rejection handler or an executor of its
     * own. So it has no interface that the lambda lacks.
     */
    static final class Plain extends Task implements Runnable {
        Plain(Layers layers, Object task, RequestPart request) {
            super(layers, task, request);
        }

        @Override
        public void run() {
            perform(RUN, null, null);
        }
    }

    static final class Unary extends Task implements Callable<Object>, Supplier<Object>,
                                                     Function<Object, Object>, Consumer<Object>,
                                                     BiConsumer<Object, Object> {
        Unary(Layers layers, Object task, RequestPart request) {
            super(layers, task, request);
        }

        @Override
        public Object call() {
            return perform(CALL, null, null);
        }

        @Override
        public Object get() {
            return perform(GET, null, null);
        }

        @Override
        public Object apply(Object value) {
            return perform(APPLY, value, null);
        }

        @Override
        public void accept(Object value) {
            perform(ACCEPT, value, null);
        }

        @Override
        public void accept(Object first, Object second) {
            perform(ACCEPT_TWO, first, second);
        }
    }

    /** It is a class of its own, because no class can be both a Function and a BiFunction. */
    static final class Binary extends Task implements BiFunction<Object, Object, Object> {
        Binary(Layers layers, Object task, RequestPart request) {
            super(layers, task, request);
        }

        @Override
        public Object apply(Object first, Object second) {
            return perform(APPLY_TWO, first, second);
        }
    }
}
