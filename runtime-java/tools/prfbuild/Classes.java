package prfbuild;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The compiled classes, and the classes that each one uses, as jdeps finds them in its code and signatures.
 */
final class Classes {
    private static final Pattern USE = Pattern.compile("^ +(\\S+) +-> +(\\S+)", Pattern.MULTILINE);

    private final Path folder;
    private final Map<String, Set<String>> uses = new TreeMap<>();

    Classes(Path folder) throws IOException {
        this.folder = folder;
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        ToolProvider jdeps = ToolProvider.findFirst("jdeps").orElseThrow();
        if (jdeps.run(out, out, "-verbose:class", "-filter:none", folder.toString()) != 0) {
            throw new IOException(listing.toString());
        }
        for (Matcher use = USE.matcher(listing.toString()); use.find();) {
            uses.computeIfAbsent(use.group(1), name -> new TreeSet<>()).add(use.group(2));
        }
    }

    /** Gives our classes, and the JDK's that they use. */
    Set<String> all() {
        return usedBy(uses.keySet(), any -> true);
    }

    boolean isOurs(String name) {
        return uses.containsKey(name);
    }

    List<String> startingWith(String... prefixes) {
        return uses.keySet()
            .stream()
            .filter(name -> Stream.of(prefixes).anyMatch(name::startsWith))
            .collect(Collectors.toList());
    }

    /** The roots, and every wanted class that they use, directly or through other wanted classes. */
    Set<String> usedBy(Collection<String> roots, Predicate<String> isWanted) {
        Set<String> found = new TreeSet<>(roots);
        for (Deque<String> open = new ArrayDeque<>(roots); !open.isEmpty();) {
            for (String used : uses.getOrDefault(open.pop(), Set.of())) {
                if (!used.startsWith("prfruntime.contract.") && isWanted.test(used) && found.add(used)) {
                    open.push(used);
                }
            }
        }
        return found;
    }

    /** A class still names those whose constants it has inlined, but the contract's are not shipped. */
    ClassFile read(String name) throws IOException {
        return new ClassFile(bytesOf(name))
            .replaceTexts(text -> text.startsWith("prfruntime/contract/") ? "java/lang/Object" : text);
    }

    byte[] bytesOf(String name) throws IOException {
        return Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class"));
    }
}
