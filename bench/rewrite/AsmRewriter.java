import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AdviceAdapter;

/**
 * The baseline: the same probes, put in the way an ASM user would. It shares the constant pool and keeps the
 * compiler's frames, so it loads no hierarchy. It does less than prfinstrument: no guard against a stack
 * overflow in a probe, and no handler before super(). Usage: AsmRewriter IN OUT RUNTIME
 */
public final class AsmRewriter extends ClassVisitor {
    private static final String PRF = "prfruntime/v1/Prf";
    private String owner;
    private boolean hasFrames;

    private final class Probes extends AdviceAdapter {
        private final Label start = new Label();
        private int call = -1;
        private int line;

        Probes(MethodVisitor next, int access, String name, String descriptor) {
            super(Opcodes.ASM9, next, access, name, descriptor);
        }

        @Override
        public void visitLineNumber(int number, Label label) {
            line = number;
            super.visitLineNumber(number, label);
        }

        @Override
        protected void onMethodEnter() {
            call = newLocal(Type.getType(Object.class));
            mv.visitLdcInsn("A,ae00,ALL," + owner + "." + getName() + "." + methodDesc);
            mv.visitMethodInsn(INVOKESTATIC, PRF, "enter", "(Ljava/lang/String;)Ljava/lang/Object;", false);
            storeLocal(call);
            mv.visitLabel(start);
        }

        @Override
        protected void onMethodExit(int opcode) {
            if (opcode != ATHROW) {
                loadLocal(call);
                push(line);
                mv.visitMethodInsn(INVOKESTATIC, PRF, "exit", "(Ljava/lang/Object;I)V", false);
            }
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            if (call >= 0) {
                Label handler = mark();
                mv.visitTryCatchBlock(start, handler, handler, null);
                if (hasFrames) {
                    visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
                }
                mv.visitInsn(DUP);
                loadLocal(call);
                mv.visitMethodInsn(INVOKESTATIC, PRF, "fail", "(Ljava/lang/Throwable;Ljava/lang/Object;)V",
                                   false);
                mv.visitInsn(ATHROW);
            }
            super.visitMaxs(stack + 3, locals);
        }
    }

    private AsmRewriter(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent,
                      String[] interfaces) {
        owner = name;
        hasFrames = (version & 0xffff) >= Opcodes.V1_6;
        super.visit(version, access, name, signature, parent, interfaces);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature,
                                     String[] thrown) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
        boolean isAccessor =
            (access & Opcodes.ACC_SYNTHETIC) != 0 && (name.equals("<init>") || name.startsWith("access$") ||
                                                      name.startsWith("$") || name.endsWith("$"));
        boolean isLeftOut =
            isAccessor || (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE)) != 0;
        return isLeftOut ? next : new Probes(next, access, name, descriptor);
    }

    private static byte[] rewrite(byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new AsmRewriter(writer), ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }

    private static void copy(String file, boolean rewrites, ZipOutputStream out) throws IOException {
        try (ZipFile jar = new ZipFile(file)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                byte[] bytes = jar.getInputStream(entry).readAllBytes();
                out.putNextEntry(new ZipEntry(entry.getName()));
                out.write(rewrites && entry.getName().endsWith(".class") ? rewrite(bytes) : bytes);
            }
        }
    }

    public static void main(String[] files) throws IOException {
        try (ZipOutputStream out =
                 new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(files[1]), 1 << 16))) {
            copy(files[0], true, out);
            copy(files[2], false, out);
        }
    }
}
