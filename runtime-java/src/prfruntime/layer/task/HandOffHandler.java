package prfruntime.layer.task;

import java.util.concurrent.ForkJoinTask;
import prfruntime.contract.Trait;
import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Point;
import prfruntime.util.Types;

/**
 * Carries a request to the thread that runs its task. A task is wrapped only where the JDK hides the wrapper
 * from the application, or where it is a plain Runnable to which the application has no reference. Any other
 * is linked by its identity, which its {@code run} or {@code call} looks up.
 */
final class HandOffHandler extends Handler {
    /** The task is the receiver, and not the argument. */
    private static final int TAKES_RECEIVER = 1;
    /** The JDK keeps the task inside a future, where the application cannot get at it. */
    private static final int HIDES_TASK = 1 << 1;
    /** The application may get the task back, from a queue or a rejection handler. */
    private static final int SHOWS_TASK = 1 << 2;
    /** The method is a static one of the JDK, so no executor of the application's gets the task. */
    private static final int IS_STATIC = 1 << 3;

    private static final TaskHiders HIDERS = new TaskHiders();

    static {
        register("task.submit", new HandOffHandler(HIDES_TASK));
        register("task.submit-static", new HandOffHandler(HIDES_TASK | IS_STATIC));
        register("task.execute", new HandOffHandler(SHOWS_TASK));
        register("task.execute-static", new HandOffHandler(SHOWS_TASK | IS_STATIC));
        register("task.link", new HandOffHandler(0));
        register("task.fork", new HandOffHandler(TAKES_RECEIVER));
    }

    private final int flags;

    private HandOffHandler(int flags) {
        this.flags = flags;
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    @Override
    protected boolean marksObjects() {
        return true;
    }

    @Override
    protected LayerCall newCall(Point point, LayerCall outer, Object receiver, Object first, Object second) {
        if (outer == null || outer.request == null) {
            // An old link must not claim this run.
            Links.take(has(TAKES_RECEIVER) ? receiver : first);
            return null;
        }
        return new HandOffCall(point, outer, receiver);
    }

    @Override
    protected String begin(Layers layers, LayerCall call, Object first, Object second) {
        // An executor that passes the task on to another makes no second hand-off.
        if (!call.outer.point.has(Trait.HAND_OFF)) {
            call.request = call.request.nextHandOff();
        }
        call.ownsRequest = true;
        Object task = has(TAKES_RECEIVER) ? call.receiver : first;
        if (task instanceof Task) {
            return null;
        }
        // The probe passes a task twice if it is a lambda that was made for this very call.
        if (mayWrap(call, task, second != null)) {
            ((HandOffCall)call).wrapper = Task.wrap(layers, task, call.point.argumentType, call.request);
        } else {
            Links.add(task, call.request);
            ((HandOffCall)call).linkedTask = task;
        }
        return null;
    }

    private boolean mayWrap(LayerCall call, Object task, boolean isFreshLambda) {
        if (task == null || task instanceof ForkJoinTask) {
            return false;
        }
        // Wrapping the tasks of the application's own collection would run its code.
        if (call.point.argumentType.equals(Task.COLLECTION) && !Types.isOfJdk(task.getClass())) {
            return false;
        }
        return (has(HIDES_TASK) || (has(SHOWS_TASK) && isFreshLambda && isOnlyRunnable(task))) &&
            (call.receiver == null ? has(IS_STATIC) : HIDERS.get(call.receiver.getClass()));
    }

    /** A lambda may have marker interfaces too, and Scala's are all Serializable. */
    private static boolean isOnlyRunnable(Object task) {
        return task.getClass().getInterfaces().length == 1;
    }

    static final class HandOffCall extends LayerCall {
        Object wrapper;
        Object linkedTask;

        HandOffCall(Point point, LayerCall outer, Object executor) {
            super(point, outer, executor);
        }

        @Override
        public Object replace(Object task) {
            return wrapper != null ? wrapper : task;
        }

        @Override
        protected void ended(Object result, Throwable thrown) {
            Object rejected = thrown != null ? linkedTask : null;
            wrapper = linkedTask = null;
            Links.take(rejected);
        }
    }
}
