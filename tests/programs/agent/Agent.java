import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes each method of the runtime call a class that only the application's loader has. */
public final class Agent implements ClassFileTransformer {
    public static void hit() {}

    public static void premain(String options, Instrumentation jvm) {
        jvm.addTransformer(new Agent());
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain,
                            byte[] bytes) {
        if (!name.startsWith("prfruntime/")) {
            return null;
        }
        ClassWriter out = new ClassWriter(0);
        ClassVisitor prefixer = new ClassVisitor(Opcodes.ASM9, out) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic,
                                             String[] thrown) {
                MethodVisitor code = super.visitMethod(access, method, type, generic, thrown);
                if ((access & Opcodes.ACC_ABSTRACT) == 0) {
                    code.visitMethodInsn(Opcodes.INVOKESTATIC, "Agent", "hit", "()V", false);
                }
                return code;
            }
        };
        new ClassReader(bytes).accept(prefixer, 0);
        return out.toByteArray();
    }
}
