package prfruntime.layer.task;

import prfruntime.layer.RequestPart;
import prfruntime.util.WeakIdentityMap;

/** Remembers, by a task's identity, which request has handed it off. */
final class Links {
    /** Stands for the request of a task that waits for several, so that its runs cannot be told apart. */
    private static final Object AMBIGUOUS = new Object();
    private static final WeakIdentityMap<Object> WAITING = new WeakIdentityMap<>();

    private Links() {}

    static void add(Object task, RequestPart request) {
        Object earlier = WAITING.put(task, request);
        if (earlier == AMBIGUOUS || (earlier != null && ((RequestPart)earlier).number != request.number)) {
            WAITING.put(task, AMBIGUOUS);
        }
    }

    /** Ends the task's link and gives its request, or null if it has none. */
    static RequestPart take(Object task) {
        Object request = WAITING.remove(task);
        if (request == AMBIGUOUS) {
            WAITING.put(task, AMBIGUOUS);
            return null;
        }
        return (RequestPart)request;
    }
}
