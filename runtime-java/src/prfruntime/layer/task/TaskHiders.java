package prfruntime.layer.task;

import java.lang.reflect.Method;
import prfruntime.util.Types;

/** Knows the executors and futures whose tasks only the JDK's own code handles. */
final class TaskHiders extends ClassValue<Boolean> {
    /** A subclass of ThreadPoolExecutor sees its tasks if it overrides one of these. */
    private static final String HOOKS =
        " submit schedule invokeAll invokeAny newTaskFor decorateTask execute beforeExecute afterExecute ";

    @Override
    protected Boolean computeValue(Class<?> type) {
        if (Types.isOfJdk(type)) {
            // These pass tasks on to any executor, as Executors.unconfigurableExecutorService does.
            return !type.getName().contains("$Delegated") && !type.getName().endsWith("CompletionService");
        }
        if (!Types.namesOf(type).contains("java.util.concurrent.ThreadPoolExecutor")) {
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
