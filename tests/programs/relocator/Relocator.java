import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Passes a JAR's classes through ASM with new constant pools, as shading tools do. Usage: Relocator IN OUT
 * PREFIX keep|strip. Names that begin with PREFIX move under "shaded/", and "strip" drops unknown attributes.
 */
public final class Relocator {
    private static byte[] relocate(ClassReader reader, Remapper remapper, boolean strips) {
        ClassWriter writer = new ClassWriter(0);
        reader.accept(new ClassRemapper(writer, remapper) {
            @Override
            public void visitAttribute(Attribute attribute) {
                if (!strips) {
                    super.visitAttribute(attribute);
                }
            }
        }, 0);
        return writer.toByteArray();
    }

    public static void main(String[] arguments) throws IOException {
        Remapper remapper = new Remapper() {
            @Override
            public String map(String name) {
                return name.startsWith(arguments[2]) ? "shaded/" + name : name;
            }
        };
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(Paths.get(arguments[0])));
             ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Paths.get(arguments[1])))) {
            for (ZipEntry entry; (entry = in.getNextEntry()) != null;) {
                byte[] content = in.readAllBytes();
                out.putNextEntry(new ZipEntry(remapper.map(entry.getName())));
                out.write(entry.getName().endsWith(".class")
                              ? relocate(new ClassReader(content), remapper, arguments[3].equals("strip"))
                              : content);
            }
        }
    }
}
