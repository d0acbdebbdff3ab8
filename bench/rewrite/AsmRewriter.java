import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;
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
 * compiler's frames, so it loads no hierarchy. With -Dguards=true it also guards the exit probes against a
 * stack overflow, as prfinstrument does. It never covers code before super(). Usage: AsmRewriter IN OUT
 * RUNTIME
 */
public final class AsmRewriter extends ClassVisitor {
    private static final String PRF = "prfruntime/v1/Prf";
    private static final boolean GUARDS = Boolean.getBoolean("guards");
    private static final Type THROWABLE = Type.getType(Throwable.class);
    private String owner;
    private boolean hasFrames;

    private final class Probes extends AdviceAdapter {
        private final Label start = new Label();
        private final Label returnGuard = new Label();
        private boolean returns;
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
        public void visitMaxs(int stack, int locals) {
            if (call >= 0) {
                emitHandlers();
            }
            super.visitMaxs(stack + 3, locals);
        }

        @Override
        protected void onMethodEnter() {
            call = newLocal(Type.getType(Object.class));
            if (GUARDS) {
                nextLocal += 2; // for the result
            }
            mv.visitLdcInsn("A,ae00,ALL," + owner + "." + getName() + "." + methodDesc);
            mv.visitMethodInsn(INVOKESTATIC, PRF, "enter", "(Ljava/lang/String;)Ljava/lang/Object;", false);
            storeLocal(call);
            mv.visitLabel(start);
        }

        @Override
        protected void onMethodExit(int opcode) {
            if (opcode != ATHROW) {
                returns = true;
                moveResult(getReturnType(), ISTORE);
                Label from = GUARDS ? mark() : null;
                loadLocal(call);
                push(line);
                mv.visitMethodInsn(INVOKESTATIC, PRF, "exit", "(Ljava/lang/Object;I)V", false);
                guard(from, returnGuard);
                moveResult(getReturnType(), ILOAD);
            }
        }

        private void moveResult(Type type, int opcode) {
            if (GUARDS && type != Type.VOID_TYPE) {
                mv.visitVarInsn(type.getOpcode(opcode), call + 1);
            }
        }

        private void guard(Label from, Label handler) {
            if (GUARDS) {
                mv.visitTryCatchBlock(from, mark(), handler, "java/lang/StackOverflowError");
            }
        }

        private void emitHandler(Label label, Type result) {
            mv.visitLabel(label);
            if (hasFrames) {
                Object[] locals = new Object[call + 2];
                Arrays.fill(locals, TOP);
                locals[call] = "java/lang/Object";
                locals[call + 1] = result.getSort() >= Type.ARRAY ? result.getInternalName()
                                   : result == Type.LONG_TYPE     ? LONG
                                   : result == Type.DOUBLE_TYPE   ? DOUBLE
                                   : result == Type.FLOAT_TYPE    ? FLOAT
                                                                  : INTEGER;
                int count = result == Type.VOID_TYPE ? call + 1 : call + 2;
                mv.visitFrame(F_NEW, count, locals, 1, new Object[] {THROWABLE.getInternalName()});
            }
        }

        private void emitGuard(Label label, Type result, int exit) {
            emitHandler(label, result);
            mv.visitInsn(POP);
            moveResult(result, ILOAD);
            mv.visitInsn(exit);
        }

        private void emitHandlers() {
            Label end = mark();
            if (GUARDS && returns) {
                emitGuard(returnGuard, getReturnType(), getReturnType().getOpcode(IRETURN));
            }
            Label handler = new Label();
            Label failGuard = new Label();
            emitHandler(handler, Type.VOID_TYPE);
            mv.visitInsn(DUP);
            moveResult(THROWABLE, ISTORE);
            Label from = mark();
            loadLocal(call);
            mv.visitMethodInsn(INVOKESTATIC, PRF, "fail", "(Ljava/lang/Throwable;Ljava/lang/Object;)V",
                               false);
            guard(from, failGuard);
            moveResult(THROWABLE, ILOAD);
            mv.visitInsn(ATHROW);
            if (GUARDS) {
                emitGuard(failGuard, THROWABLE, ATHROW);
            }
            mv.visitTryCatchBlock(start, end, handler, null);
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
                if (!rewrites && entry.getName().equals("META-INF/MANIFEST.MF")) {
                    continue;
                }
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
