package prfbuild;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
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
                if (isWanted.test(used) && found.add(used)) {
                    open.push(used);
                }
            }
        }
        return found;
    }

    /** Gives a class file as it ships, with those string constants replaced. */
    byte[] read(String name, Map<String, String> constants) throws IOException {
        String bytes =
            Files.readString(folder.resolve(name.replace('.', '/') + ".class"), StandardCharsets.ISO_8859_1);
        for (Map.Entry<String, String> constant : constants.entrySet()) {
            bytes = bytes.replace(poolEntry(constant.getKey()), poolEntry(constant.getValue()));
        }
        return Methods.edit(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** A CONSTANT_Utf8_info (JVMS 4.4.7), with a character for each byte. It fails beyond 65,535 bytes. */
    private static String poolEntry(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(1);
        new DataOutputStream(bytes).writeUTF(text);
        return bytes.toString(StandardCharsets.ISO_8859_1);
    }
}
