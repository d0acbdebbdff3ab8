package prfbuild;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import prfruntime.contract.Part;

/**
 * Packs each part of the runtime into a text that a class can hold as a constant, for {@code PackedParts}.
 *
 * <p>A part is the sections of {@link Sections}, deflated as one stream and written as characters of seven
 * bits. A class of the JDK has no bytes, and is listed only to be initialized before a probe needs it.
 */
final class PartPacker {
    private static final String BRIDGE = "prfruntime.bridge.Bridge";

    private final Classes classes;
    private final Map<String, String> shortNames;

    PartPacker(Classes classes) throws IOException, ClassNotFoundException {
        shortNames = ShortNames.of(classes);
        this.classes = classes;
    }

    Map<String, String> packAll() throws IOException {
        // The layers find their handlers by name, so a part has its whole package, used or not.
        List<String> layer = classes.startingWith("prfruntime.layer.", "prfruntime.bridge.Layer");
        List<String> patch =
            classes.startingWith("prfruntime.lock.", "prfruntime.bridge.Lock", "prfruntime.bridge.Patch");
        List<String> lock = new ArrayList<>(patch);
        lock.removeAll(classes.startingWith("prfruntime.lock.Patch", "prfruntime.bridge.Patch"));

        Set<String> core = new LinkedHashSet<>(List.of(BRIDGE));
        core.addAll(classes.usedBy(core, name -> !layer.contains(name) && !patch.contains(name)));
        Map<String, String> codeByPart = new TreeMap<>();
        codeByPart.put(Part.CORE, pack(core));
        codeByPart.put(Part.LAYER, pack(beyond(core, layer)));
        codeByPart.put(Part.LOCK, pack(beyond(core, lock)));
        codeByPart.put(Part.PATCH, pack(beyond(core, patch)));
        return codeByPart;
    }

    /** The patch's class in a package of the JDK uses {@code prfruntime.v1}, which is in no part. */
    private Set<String> beyond(Set<String> core, List<String> roots) {
        return classes.usedBy(roots, name -> !core.contains(name) && !name.startsWith("prfruntime.v1."));
    }

    private String pack(Collection<String> names) throws IOException {
        Map<String, ClassFile> files = new LinkedHashMap<>();
        for (String name : names) {
            files.put(name, name.startsWith("java.") ? null
                                                     : classes.read(name).replaceTexts(
                                                           text -> shortNames.getOrDefault(text, text)));
        }
        return septetsOf(new Sections(files).deflate());
    }

    /**
     * A class file stores these in one byte each, but for zero, and a JAR's compression takes the eighth
     * bit.
     */
    private static String septetsOf(byte[] bytes) {
        StringBuilder septets = new StringBuilder();
        for (int start = 0; start < bytes.length; start += 7) {
            byte[] group = Arrays.copyOfRange(bytes, start, start + 7);
            int highBits = 0;
            for (int i = 0; i < group.length; i++) {
                septets.append((char)(group[i] & 0x7f));
                highBits |= (group[i] >> 7 & 1) << i;
            }
            septets.append((char)highBits);
        }
        return septets.toString();
    }
}
