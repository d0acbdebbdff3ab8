package prfbuild;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gives the members of the runtime's classes as few and as short names as possible, which deflate best. Two
 * need different ones only if they have the same descriptor and their classes have a superclass of ours in
 * common.
 */
final class ShortNames {
    private ShortNames() {}

    /** It leaves out the names that may be overrides, and those that stand in a string, for reflection. */
    static Map<String, String> of(Classes classes) throws IOException, ClassNotFoundException {
        Map<String, Set<String>> placesByName = new TreeMap<>();
        Set<String> fixed = new HashSet<>(List.of("<init>", "<clinit>"));
        for (String name : classes.all()) {
            if (!classes.isOurs(name)) {
                Class<?> type = Class.forName(name, false, null);
                Stream.of(type.getMethods(), type.getDeclaredMethods(), type.getFields())
                    .flatMap(Stream::of)
                    .forEach(member -> fixed.add(member.getName()));
                continue;
            }
            ClassFile file = classes.read(name);
            fixed.addAll(file.strings());
            String family = familyOf(classes, name);
            file.members.stream().flatMap(List::stream).forEach(member -> {
                placesByName.computeIfAbsent(member.name, any -> new HashSet<>())
                    .add(family + member.descriptor);
                // The patch's class in a package of the JDK is in no part, but one calls it.
                if (file.isInterface() || name.startsWith("java.")) {
                    fixed.add(member.name);
                }
            });
        }
        placesByName.keySet().removeAll(fixed);
        return assign(placesByName);
    }

    private static String familyOf(Classes classes, String name) throws IOException {
        String superclass = classes.read(name).superclass();
        return classes.isOurs(superclass) ? familyOf(classes, superclass) : name;
    }

    private static Map<String, String> assign(Map<String, Set<String>> placesByName) {
        Map<Integer, Set<String>> placesByNumber = new TreeMap<>();
        Map<String, String> shortNames = new TreeMap<>();
        placesByName.forEach((name, places) -> {
            int number = 0;
            while (!Collections.disjoint(placesByNumber.computeIfAbsent(number, any -> new HashSet<>()),
                                         places)) {
                number++;
            }
            placesByNumber.get(number).addAll(places);
            shortNames.put(name, "$" + Integer.toString(number, Character.MAX_RADIX));
        });
        return shortNames;
    }
}
