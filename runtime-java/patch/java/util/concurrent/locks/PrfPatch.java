package java.util.concurrent.locks;

import java.util.function.Function;
import prfruntime.v1.JdkProbes;

/** The patch as a host for the application's copies of the runtime; see {@code prfruntime.v1.Host}. */
public enum PrfPatch implements Function<String, Object> {
    INSTANCE;

    /** Starts the patch unless the launcher has. Gives its runtime, or null if that is of another build. */
    @Override
    public Object apply(String build) {
        return JdkProbes.runtimeFor(build);
    }

    /** Only this package may ask a synchronizer for its owner. */
    public static Thread ownerOf(AbstractOwnableSynchronizer synchronizer) {
        return synchronizer.getExclusiveOwnerThread();
    }
}
