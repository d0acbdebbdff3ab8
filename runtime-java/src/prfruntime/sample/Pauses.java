package prfruntime.sample;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import prfruntime.util.Headroom;

/**
 * Finds out for how long the whole JVM stood still. Waking late is no proof, as the sampler may only have
 * waited for a core, so it asks the collectors. That loads {@code java.management}, which takes time and
 * which a JVM may lack. So until collections seem to matter, waking late after one has to do.
 */
final class Pauses {
    /** The program must not be able to fill this while the classes load. */
    private static final int MANAGEMENT_BYTES = 96 << 20;
    private static final long NOTICEABLE_NANOS = 2_000_000, MOST_UNCONFIRMED_NANOS = 100_000_000;
    /** No scheduler makes the sampler wait this long, and so much more for each thread that can run. */
    static final long STALL_NANOS = 200_000_000, STALL_NANOS_PER_THREAD = 10_000_000;

    /** Any collection clears this. */
    private WeakReference<Object> canary;
    /** The beans of the collectors that stop the program, or null until they are needed. */
    private List<Object> collectors;
    private Method timeGetter;
    private long collectionMillis;
    private long unconfirmed;
    /** Whether the last look has loaded the collectors' classes, and so took long without any pause. */
    private boolean hasLoaded;
    private final int cores = Runtime.getRuntime().availableProcessors();

    void begin() {
        canary = new WeakReference<>(new Object());
        collectionMillis = collectionMillis();
    }

    /** Gives how much of the time since the last call the JVM stood still. The sampler woke {@code late}. */
    long since(long elapsed, long late, int activeThreads) {
        boolean isStall = late > STALL_NANOS + activeThreads * STALL_NANOS_PER_THREAD && !hasLoaded;
        hasLoaded = false;
        long pause = isStall ? late : 0;
        if (collectors == null && canary.get() == null) {
            unconfirmed += Math.max(late, NOTICEABLE_NANOS);
            pause = late > NOTICEABLE_NANOS && activeThreads <= cores ? late : pause;
            if (unconfirmed > MOST_UNCONFIRMED_NANOS && Headroom.hasHeap(MANAGEMENT_BYTES)) {
                findCollectors();
                hasLoaded = true;
                collectionMillis = collectionMillis();
            }
            canary = new WeakReference<>(new Object());
        }
        long before = collectionMillis;
        collectionMillis = collectionMillis();
        return Math.min(Math.max(pause, (collectionMillis - before) * 1_000_000), elapsed);
    }

    private void findCollectors() {
        collectors = new ArrayList<>();
        try {
            Class<?> type = Class.forName("java.lang.management.GarbageCollectorMXBean");
            timeGetter = type.getMethod("getCollectionTime");
            for (Object bean : (List<?>)Class.forName("java.lang.management.ManagementFactory")
                                   .getMethod("getGarbageCollectorMXBeans")
                                   .invoke(null)) {
                if (!((String)type.getMethod("getName").invoke(bean)).endsWith("Cycles")) {
                    collectors.add(bean);
                }
            }
        } catch (ReflectiveOperationException | LinkageError | RuntimeException unavailable) {
            // Only long stalls are seen then.
        }
    }

    private long collectionMillis() {
        long sum = 0;
        try {
            for (int i = 0; collectors != null && i < collectors.size(); i++) {
                sum += (Long)timeGetter.invoke(collectors.get(i));
            }
        } catch (ReflectiveOperationException unavailable) {
            return collectionMillis;
        }
        return sum;
    }
}
