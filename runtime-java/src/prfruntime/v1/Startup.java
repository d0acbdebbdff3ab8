package prfruntime.v1;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import prfruntime.util.Notices;
import prfruntime.util.Warning;

/**
 * Finds or makes the runtime that this copy records through.
 *
 * <p>A JVM may hold many copies. One whose class loader can see a host, which is a copy with a runtime of its
 * own, uses that runtime and brings the parts that it lacks. Any other becomes a host. So no copy holds a
 * class loader that its own does not hold already.
 */
final class Startup implements Supplier<String> {
    /** The build fills this in. Only the parts of one build fit together. */
    static final String BUILD = "@BUILD@";
    /** It is interned, so every copy has the same object. */
    private static final String LOCK = "prf.hosts.lock";
    private static final String HOSTS = "host";
    private static final String JDK_PATCH = "java.util.concurrent.locks.PrfPatch";

    private static BiFunction<String, Supplier<String>, Map<String, Object>> runtime;

    private final String part;

    Startup(String part) {
        this.part = part;
    }

    /** Starts a part unless it is running, and gives its operations. */
    @SuppressWarnings("unchecked")
    static synchronized Map<String, Object> operations(String part) {
        while (runtime == null) {
            List<String> hosts = Notices.read(HOSTS);
            Object found = findHost(hosts);
            runtime = (BiFunction<String, Supplier<String>, Map<String, Object>>)(found != null
                                                                                      ? found
                                                                                      : becomeHost(hosts));
        }
        return runtime.apply(part, new Startup(part));
    }

    /** Gives the part's code. A host that has the part does not ask, and the code is then never loaded. */
    @Override
    public String get() {
        return PackedParts.codeOf(part);
    }

    private static Object findHost(List<String> hosts) {
        for (String host : hosts) {
            try {
                // A child-first loader may hide its parent's copy behind one of the same name.
                for (ClassLoader loader = Startup.class.getClassLoader();; loader = loader.getParent()) {
                    Object found = runtimeOf(Class.forName(host, false, loader));
                    if (found != null) {
                        return found;
                    }
                    if (loader == null) {
                        break;
                    }
                }
            } catch (ClassNotFoundException | LinkageError | RuntimeException outOfSight) {
                // The next host may be visible.
            }
        }
        return findJdkPatch();
    }

    /** Asking the patch starts it, so an agent's copy cannot come first and count each lock again. */
    private static Object findJdkPatch() {
        try {
            Object found = runtimeOf(Class.forName(JDK_PATCH, false, null));
            if (found == null) {
                Warning.print("another build of prfinstrument made the JDK patch, so it records apart and "
                              + "locks may count twice; make the patch again");
            }
            return found;
        } catch (ClassNotFoundException unpatched) {
            return null;
        }
    }

    /** Gives null unless the class stands for a host of this build; see {@link Host}. */
    @SuppressWarnings("unchecked")
    private static Object runtimeOf(Class<?> host) {
        return host.isEnum() ? ((Function<String, Object>)host.getEnumConstants()[0]).apply(BUILD) : null;
    }

    /** Gives null if another copy has become a host since {@code hosts} was read. */
    private static Object becomeHost(List<String> hosts) {
        // Classes load outside the lock, which a probe inside a class loader may be waiting for.
        Host host = Host.INSTANCE;
        Object loader = new PartLoader();
        synchronized (LOCK) {
            if (!hosts.equals(Notices.read(HOSTS))) {
                return null;
            }
            host.runtime = loader;
            host.notice = Notices.post(HOSTS, Host.class.getName());
            return loader;
        }
    }
}
