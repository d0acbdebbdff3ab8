package prfruntime.v1;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The runtime's own class loader, which starts its parts. Its parent is the JDK's boot loader, so a running
 * part needs nothing of the application's loader, and no scanner of the application meets the runtime's
 * classes.
 */
final class PartLoader extends ClassLoader implements BiFunction<String, Object, Map<String, Object>> {
    private final Object starting = new Object();
    /** It is replaced, never changed, so a probe reads it without waiting. */
    private volatile Map<String, Map<String, Object>> operationsByPart = new HashMap<>();
    private final Map<String, byte[]> undefined = new HashMap<>();
    private Function<String, Map<String, Object>> bridge;

    PartLoader() {
        super(null);
    }

    /**
     * Gives a part's operations. One that is not running is started with {@code code}, a function from its
     * name to its classes; without that, the result is null. The core must come first.
     */
    @Override
    @SuppressWarnings("unchecked")
    public Map<String, Object> apply(String part, Object code) {
        if (code != null) {
            synchronized (starting) {
                if (!operationsByPart.containsKey(part)) {
                    Map<String, Map<String, Object>> more = new HashMap<>(operationsByPart);
                    try {
                        more.put(part,
                                 start(part, ((Function<String, Map<String, byte[]>>)code).apply(part)));
                    } catch (ReflectiveOperationException damaged) {
                        throw new IllegalStateException(damaged.getCause() != null ? damaged.getCause()
                                                                                   : damaged);
                    }
                    operationsByPart = more;
                }
            }
        }
        return operationsByPart.get(part);
    }

    @SuppressWarnings("unchecked")
    private Map<String, Object> start(String part, Map<String, byte[]> classes)
        throws ReflectiveOperationException {
        for (String name : classes.keySet()) {
            keep(name, classes.get(name));
        }
        if (bridge == null) {
            Class<?> first = Class.forName(classes.keySet().iterator().next(), true, this);
            bridge = (Function<String, Map<String, Object>>)first.getConstructor().newInstance();
        }
        Map<String, Object> operations = bridge.apply(part);
        // A probe may have too little stack left to initialize a class. No probe runs the sampler.
        for (String name : classes.keySet()) {
            if (!operations.isEmpty() && !name.startsWith("prfruntime.sample.")) {
                Class.forName(name, true, this);
            }
        }
        return operations;
    }

    private synchronized void keep(String name, byte[] classFile) {
        if (classFile.length > 0 && findLoadedClass(name) == null) {
            undefined.put(name, classFile);
        }
    }

    @Override
    protected synchronized Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] classFile = undefined.remove(name);
        if (classFile == null) {
            // An agent may have put calls of its own classes into ours.
            return Class.forName(name, false, PartLoader.class.getClassLoader());
        }
        // The runtime has the permissions of the code that it came with.
        return defineClass(name, classFile, 0, classFile.length, PartLoader.class.getProtectionDomain());
    }
}
