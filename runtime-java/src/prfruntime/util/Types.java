package prfruntime.util;

import java.util.HashSet;
import java.util.Set;

/** Knows types by name, because the runtime's class loader does not see the APIs. */
public final class Types extends ClassValue<Set<String>> {
    private static final Types NAMES = new Types();

    /** Its own and all its supertypes'. */
    public static Set<String> namesOf(Class<?> type) {
        return NAMES.get(type);
    }

    /** The application's class loader that the runtime came from, and which it holds. */
    public static ClassLoader hostLoader() {
        return Types.class.getClassLoader().getClass().getClassLoader();
    }

    public static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null;
    }

    /** A lambda's or proxy's name without the part that differs from run to run. */
    public static String stableName(Class<?> type) {
        String name = type.getName();
        int generated = name.indexOf("$$");
        return generated > 0 ? name.substring(0, generated) : name;
    }

    @Override
    protected Set<String> computeValue(Class<?> type) {
        Set<String> names = new HashSet<>();
        names.add(type.getName());
        if (type.getSuperclass() != null) {
            names.addAll(get(type.getSuperclass()));
        }
        for (Class<?> each : type.getInterfaces()) {
            names.addAll(get(each));
        }
        return names;
    }
}
