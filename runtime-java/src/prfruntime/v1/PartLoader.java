package prfruntime.v1;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.zip.InflaterInputStream;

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
     * name to its packed code; without that, the result is null. The core must come first.
     */
    @Override
    @SuppressWarnings("unchecked")
    public Map<String, Object> apply(String part, Object code) {
        if (code != null) {
            synchronized (starting) {
                if (!operationsByPart.containsKey(part)) {
                    Map<String, Map<String, Object>> more = new HashMap<>(operationsByPart);
                    try {
                        more.put(part, start(part, unpack(((Function<String, String>)code).apply(part))));
                    } catch (IOException | ReflectiveOperationException damaged) {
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
    private Map<String, Object> start(String part, List<String> classes) throws ReflectiveOperationException {
        if (bridge == null) {
            Class<?> first = Class.forName(classes.get(0), true, this);
            bridge = (Function<String, Map<String, Object>>)first.getConstructor().newInstance();
        }
        Map<String, Object> operations = bridge.apply(part);
        // A probe may have too little stack left to initialize a class.
        for (int i = 0; !operations.isEmpty() && i < classes.size(); i++) {
            Class.forName(classes.get(i), true, this);
        }
        return operations;
    }

    /**
     * Keeps the part's class files, and gives the names of all classes that it uses. In the core, the bridge
     * comes first. The format is that of {@code PartPacker}.
     */
    private List<String> unpack(String code) throws IOException {
        char[] septets = code.toCharArray();
        byte[] deflated = new byte[septets.length / 8 * 7];
        for (int group = 0; group < septets.length / 8; group++) {
            decodeGroup(septets, deflated, group);
        }
        List<String> classes = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(
                 new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(deflated))))) {
            for (int left = in.readInt(); left > 0; left--) {
                String name = in.readUTF();
                byte[] classFile = new byte[in.readInt()];
                in.readFully(classFile);
                classes.add(name);
                keep(name, classFile);
            }
        }
        return classes;
    }

    /** Seven characters hold the low bits of a byte each, and the eighth holds their high bits. */
    private static void decodeGroup(char[] septets, byte[] bytes, int group) {
        for (int i = 0; i < 7; i++) {
            bytes[7 * group + i] = (byte)(septets[8 * group + i] | septets[8 * group + 7] >> i << 7);
        }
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
