package prfruntime.layer;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import prfruntime.call.Request;
import prfruntime.util.Types;
import prfruntime.util.WeakIdentityMap;

/**
 * Carries a request to the thread that runs its task. A task is wrapped only where the JDK hides the wrapper
 * from the application, or where it is a plain Runnable to which the application has no reference. Any other
 * is linked by its identity, which its {@code run} or {@code call} looks up.
 */
final class HandOffs extends ClassValue<Boolean> {
    /** In place of a request: the task waits for several, and which one runs cannot be told. */
    private static final Request AMBIGUOUS = new Request(0, 0, 0, 0, "");
    private static final String HOOKS =
        " submit schedule invokeAll invokeAny newTaskFor decorateTask execute beforeExecute afterExecute ";

    private final WeakIdentityMap<Request> waiting = new WeakIdentityMap<>();

    void link(Object task, Request request) {
        Request earlier = waiting.put(task, request);
        if (earlier != null && earlier.number != request.number) {
            waiting.put(task, AMBIGUOUS);
        }
    }

    /** Ends the link. Null if there is none. */
    Request take(Object task) {
        Request request = waiting.remove(task);
        if (request == AMBIGUOUS) {
            waiting.put(task, AMBIGUOUS);
            return null;
        }
        return request;
    }

    /** {@code isFresh} says that the task is a lambda to which the application has no reference. */
    boolean mayWrap(Point point, Object executor, Object task, boolean isFresh) {
        if (task == null || task instanceof ForkJoinTask || point.name.startsWith("scheduleAt") ||
            point.name.startsWith("scheduleWith")) {
            return false;
        }
        if (point.label.contains("(java.util.Collection") && !Types.isOfJdk(task.getClass())) {
            return false;
        }
        boolean showsTask = point.name.equals("execute") || point.name.startsWith("start");
        return (!showsTask || (isFresh && isOnlyRunnable(task))) &&
            (executor == null ? point.label.startsWith("java.") : get(executor.getClass()));
    }

    /** A lambda may have marker interfaces too, and Scala's are all Serializable. */
    private static boolean isOnlyRunnable(Object task) {
        return task.getClass().getInterfaces().length == 1;
    }

    static Object wrap(Layers layers, Point point, Object task, Request request) {
        if (point.label.contains("(java.util.Collection")) {
            List<Object> wrapped = new ArrayList<>();
            for (Object each : (Collection<?>)task) {
                wrapped.add(each == null ? null : new Task.Unary(layers, each, request));
            }
            return wrapped;
        }
        if (point.label.contains("java.lang.Runnable")) {
            return new Task.Plain(layers, task, request);
        }
        return point.label.contains("BiFunction") ? new Task.Binary(layers, task, request)
                                                  : new Task.Unary(layers, task, request);
    }

    /** Whether only the JDK's code handles the tasks that such an executor or future gets. */
    @Override
    protected Boolean computeValue(Class<?> type) {
        if (Types.isOfJdk(type)) {
            // These pass tasks on to any executor, as Executors.unconfigurableExecutorService does.
            return !type.getName().contains("$Delegated") && !type.getName().endsWith("CompletionService");
        }
        Set<String> supertypes = Types.namesOf(type);
        if (!supertypes.contains("java.util.concurrent.ThreadPoolExecutor")) {
            return false;
        }
        try {
            for (Method method : type.getDeclaredMethods()) {
                if (HOOKS.contains(" " + method.getName() + " ")) {
                    return false;
                }
            }
        } catch (LinkageError | SecurityException unknown) {
            return false;
        }
        return get(type.getSuperclass());
    }
}
