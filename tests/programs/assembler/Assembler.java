import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Assembles bytecode that no compiler would emit. Usage: Assembler SOURCE FOLDER. Statements end at a line
 * break or " | ". They are "class VERSION NAME SUPER", "method NAME DESCRIPTOR" (static, but for <init>),
 * "LABEL:", "catch START END HANDLER [TYPE]", "line N", "constants N", "times N STATEMENT", "end", or an
 * instruction.
 */
public final class Assembler {
    private final Map<String, Label> labels = new HashMap<>();
    private final Path folder;
    private ClassWriter writer;
    private MethodVisitor method;
    private String name;

    private Assembler(Path folder) {
        this.folder = folder;
    }

    private Label label(String text) {
        return labels.computeIfAbsent(text, unused -> new Label());
    }

    private void endMethod() {
        if (method != null) {
            method.visitMaxs(0, 0);
        }
        method = null;
        labels.clear();
    }

    private void instruction(String[] words) throws ReflectiveOperationException {
        int opcode = Opcodes.class.getField(words[0].toUpperCase(Locale.ROOT)).getInt(null);
        if (words.length == 1) {
            method.visitInsn(opcode);
        } else if (opcode == Opcodes.LDC) {
            method.visitLdcInsn(words[1]);
        } else if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
            method.visitIntInsn(opcode, Integer.parseInt(words[1]));
        } else if (opcode == Opcodes.IINC) {
            method.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        } else if (words[0].matches(".(load|store)|ret")) {
            method.visitVarInsn(opcode, Integer.parseInt(words[1]));
        } else if (words[0].startsWith("invoke")) {
            method.visitMethodInsn(opcode, words[1], words[2], words[3], opcode == Opcodes.INVOKEINTERFACE);
        } else if (words[0].endsWith("switch")) {
            Label[] cases = Arrays.stream(words).skip(2).map(this::label).toArray(Label[] ::new);
            int[] keys = new int[cases.length];
            Arrays.setAll(keys, index -> index);
            if (opcode == Opcodes.TABLESWITCH) {
                method.visitTableSwitchInsn(0, cases.length - 1, label(words[1]), cases);
            } else {
                method.visitLookupSwitchInsn(label(words[1]), keys, cases);
            }
        } else if (opcode == Opcodes.NEW || opcode == Opcodes.CHECKCAST) {
            method.visitTypeInsn(opcode, words[1]);
        } else {
            method.visitJumpInsn(opcode, label(words[1]));
        }
    }

    private void statement(String[] words) throws IOException, ReflectiveOperationException {
        switch (words[0]) {
        case "class":
            int version = Integer.parseInt(words[1].replace("-bare", ""));
            boolean hasFrames = version >= Opcodes.V1_6 && !words[1].endsWith("-bare");
            name = words[2];
            writer = new ClassWriter(hasFrames ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
            writer.visit(version == 45 ? Opcodes.V1_1 : version, Opcodes.ACC_PUBLIC | Opcodes.ACC_SUPER, name,
                         null, words[3], null);
            break;
        case "method":
            endMethod();
            int access = Opcodes.ACC_PUBLIC | (words[1].equals("<init>") ? 0 : Opcodes.ACC_STATIC);
            method = writer.visitMethod(access, words[1], words[2], null, null);
            break;
        case "catch":
            method.visitTryCatchBlock(label(words[1]), label(words[2]), label(words[3]),
                                      words.length > 4 ? words[4] : null);
            break;
        case "line":
            Label here = new Label();
            method.visitLabel(here);
            method.visitLineNumber(Integer.parseInt(words[1]), here);
            break;
        case "constants":
            for (int value = 0; writer.newConst(value) < Integer.parseInt(words[1]);) {
                value++;
            }
            break;
        case "times":
            for (int i = Integer.parseInt(words[1]); i > 0; i--) {
                statement(Arrays.copyOfRange(words, 2, words.length));
            }
            break;
        case "end":
            endMethod();
            Path file = folder.resolve(name + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, writer.toByteArray());
            break;
        default:
            if (words[0].endsWith(":")) {
                method.visitLabel(label(words[0].replace(":", "")));
            } else if (!words[0].isEmpty()) {
                instruction(words);
            }
        }
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Assembler assembler = new Assembler(Paths.get(arguments[1]));
        for (String line : Files.readAllLines(Paths.get(arguments[0]))) {
            for (String statement : line.split(" \\| ")) {
                assembler.statement(statement.trim().split(" +"));
            }
        }
    }
}
