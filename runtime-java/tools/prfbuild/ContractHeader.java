package prfbuild;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Writes the contract between the probes and the runtime as a C header, so that Java's is its only source.
 * {@code Part.CORE} becomes {@code PART_CORE}, and the method {@code Prf.enter} becomes {@code PROBE_ENTER}.
 * The ints and chars of a class become an enum of that class's name.
 */
final class ContractHeader {
    private ContractHeader() {}

    static String of(List<String> constantClasses, List<String> probeClasses)
        throws ReflectiveOperationException {
        StringBuilder header =
            new StringBuilder("/* Generated from runtime-java/src/prfruntime/contract. */\n");
        header.append("#ifndef RUNTIME_CONTRACT_H\n#define RUNTIME_CONTRACT_H\n\n");
        for (String name : constantClasses) {
            appendConstants(header, Class.forName(name));
        }
        header.append("/* Each probe's name and descriptor. */\n");
        Set<String> probes = new TreeSet<>();
        for (String name : probeClasses) {
            for (Method method : Class.forName(name).getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers())) {
                    probes.add(define(method));
                }
            }
        }
        return header.append(String.join("", probes)).append("\n#endif\n").toString();
    }

    private static String define(Method probe) {
        MethodType type = MethodType.methodType(probe.getReturnType(), probe.getParameterTypes());
        return String.format("#define PROBE_%s \"%s\", \"%s\"\n", capitals(probe.getName()), probe.getName(),
                             type.toMethodDescriptorString());
    }

    private static void appendConstants(StringBuilder header, Class<?> holder) throws IllegalAccessException {
        StringBuilder members = new StringBuilder();
        for (Field field : holder.getFields()) {
            String name = capitals(holder.getSimpleName()) + "_" + field.getName();
            if (field.getType() == String.class) {
                header.append(String.format("#define %s \"%s\"\n", name, field.get(null)));
            } else {
                members.append("    ").append(name).append(" = ").append(field.getInt(null)).append(",\n");
            }
        }
        header.append(members.length() == 0
                          ? ""
                          : "typedef enum {\n" + members + "} " + holder.getSimpleName() + ";\n");
        header.append('\n');
    }

    private static String capitals(String camelCase) {
        return camelCase.replaceAll("([a-z])([A-Z])", "$1_$2").toUpperCase(Locale.ROOT);
    }
}
