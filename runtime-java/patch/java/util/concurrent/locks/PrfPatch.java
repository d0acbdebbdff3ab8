package java.util.concurrent.locks;

import prfruntime.v1.JdkProbes;
import prfruntime.v1.Startup;

/** How an application's copy of the runtime reaches the patch's, whose package java.base does not export. */
public final class PrfPatch {
    private PrfPatch() {}

    /** The patch's recorder. */
    public static Object hosted() {
        return Startup.hosted();
    }

    /** Starts the patch unless the launcher has, and gives its lock profiler, or null. */
    public static Object start() {
        return JdkProbes.start();
    }

    /** Only this package may ask a synchronizer that. */
    public static Thread ownerOf(AbstractOwnableSynchronizer synchronizer) {
        return synchronizer.getExclusiveOwnerThread();
    }
}
