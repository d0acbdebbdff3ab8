package prfbuild;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import prfruntime.contract.Part;

/**
 * Makes the build's products from the compiled runtime. A JAR holds the few classes that an application's
 * loader sees, and one of those holds the packed parts. Usage: Main CLASS_FOLDER OUTPUT_FOLDER
 */
public final class Main {
    private static final String PROBES = "prfruntime.v1.Prf";
    private static final String JDK_PROBES = "prfruntime.v1.JdkProbes";
    private static final String JDK_PATCH = "java.util.concurrent.locks.PrfPatch";
    private static final String MANIFEST =
        "Manifest-Version: 1.0\r\nAutomatic-Module-Name: prfruntime.v1\r\n\r\n";

    private interface Source {
        byte[] bytesOf(String name) throws IOException;
    }

    private final Classes classes;
    private final Map<String, String> codeByPart;

    private Main(Classes classes) throws IOException, ClassNotFoundException {
        this.classes = classes;
        codeByPart = new PartPacker(classes).packAll();
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Classes classes = new Classes(Path.of(arguments[0]));
        Path out = Path.of(arguments[1]);
        Main main = new Main(classes);
        main.writePacked(out.resolve("prf-runtime.jar"), PROBES, List.of(Part.CORE, Part.LAYER, Part.LOCK));
        main.writePacked(out.resolve("prf-patch.jar"), JDK_PATCH, List.of(Part.CORE, Part.PATCH));
        writeJar(out.resolve("prf-classes.jar"), classes.startingWith("prfruntime."), classes::bytesOf);
        Files.writeString(
            out.resolve("runtime_contract.h"),
            ContractHeader.of(classes.startingWith("prfruntime.contract."), List.of(PROBES, JDK_PROBES)));
    }

    private void writePacked(Path file, String root, List<String> parts) throws IOException {
        Map<String, String> constants = new TreeMap<>(Map.of("@BUILD@", buildName()));
        for (String part : parts) {
            constants.put(part + ":", part + ":" + codeByPart.get(part));
        }
        writeJar(file, classes.usedBy(List.of(root), classes::isOurs),
                 name -> classes.read(name).replaceTexts(text -> constants.getOrDefault(text, text)).bytes());
    }

    private static void writeJar(Path file, Collection<String> names, Source source) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(file))) {
            add(jar, "META-INF/MANIFEST.MF", MANIFEST.getBytes(StandardCharsets.UTF_8));
            for (String name : names) {
                add(jar, name.replace('.', '/') + ".class", source.bytesOf(name));
            }
        }
    }

    private String buildName() {
        CRC32 checksum = new CRC32();
        checksum.update(codeByPart.toString().getBytes(StandardCharsets.UTF_8));
        return String.format("%08x", checksum.getValue());
    }

    private static void add(ZipOutputStream jar, String name, byte[] content) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        jar.putNextEntry(entry);
        jar.write(content);
    }
}
