package prfbuild;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A class of the runtime, reduced to what the JVM needs: no attribute but code, and no field that is only a
 * constant, which the compiler has inlined.
 */
final class ClassFile {
    static final int HEAD = 8, UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, STRING = 8, NAME_AND_TYPE = 12;

    /** An entry of the constant pool. */
    static final class Constant {
        int tag;
        String text = "";
        int[] numbers = {};
    }

    /** A field or method. Its head ends with the name of its Code attribute, of which the rest are parts. */
    static final class Member {
        String name, descriptor;
        byte[] head, limits = {}, instructions = {}, tables = {};
    }

    /** By index. The places that hold no constant have the tag 0. */
    final List<Constant> constants = new ArrayList<>(List.of(new Constant()));
    /** The fields, and then the methods. */
    final List<List<Member>> members = new ArrayList<>();
    final byte[] head;
    /** The flags, the class, its superclass and its interfaces. */
    final byte[] lineage;

    private final ByteBuffer in;
    private final Set<Integer> usedTexts = new HashSet<>();

    ClassFile(byte[] bytes) throws IOException {
        in = ByteBuffer.wrap(bytes);
        head = take(HEAD);
        for (int count = in.getChar(); constants.size() < count;) {
            readConstant();
        }
        lineage = take(8 + 2 * in.getChar(in.position() + 6));
        members.add(readMembers());
        members.add(readMembers());
        boolean hasFrames = head[HEAD - 1] != Inlining.VERSION_WITH_JSR;
        if (!hasFrames) {
            members.get(1).forEach(ClassFile::dropFrames);
        }
        for (int i = 0; i < constants.size(); i++) {
            Constant constant = constants.get(i);
            boolean isUsed = usedTexts.contains(i) || (hasFrames && constant.text.equals("StackMapTable"));
            constant.text = isUsed ? constant.text : "";
        }
    }

    /** The JVM ignores frames in so old a class, but ASM refuses to write them, and with it many tools. */
    private static void dropFrames(Member method) {
        if (method.tables.length > 0) {
            int handlersEnd = 2 + 8 * ByteBuffer.wrap(method.tables).getChar();
            method.tables = ByteBuffer.allocate(handlersEnd + 2).put(method.tables, 0, handlersEnd).array();
        }
    }

    private void readConstant() throws IOException {
        Constant constant = new Constant();
        constants.add(constant);
        int tag = constant.tag = in.get();
        if (tag > NAME_AND_TYPE) {
            throw new IOException(
                "the runtime may have no lambda, as the JDK takes long to link its first one");
        }
        if (tag == UTF8) {
            constant.text =
                new DataInputStream(new ByteArrayInputStream(take(2 + in.getChar(in.position())))).readUTF();
            return;
        }
        boolean isWide = tag == LONG || tag == DOUBLE;
        constant.numbers = new int[isWide ? 4 : tag == CLASS || tag == STRING ? 1 : 2];
        for (int i = 0; i < constant.numbers.length; i++) {
            constant.numbers[i] = in.getChar();
            usedTexts.add(tag >= CLASS ? constant.numbers[i] : 0);
        }
        if (isWide) {
            constants.add(new Constant());
        }
    }

    private List<Member> readMembers() throws IOException {
        List<Member> kept = new ArrayList<>();
        for (int left = in.getChar(); left > 0; left--) {
            char access = in.getChar(), name = in.getChar(), descriptor = in.getChar(), codeName = 0;
            Set<String> attributes = new HashSet<>();
            byte[] code = null;
            String annotation = null;
            for (int more = in.getChar(); more > 0; more--) {
                char attribute = in.getChar();
                byte[] body = take(in.getInt());
                attributes.add(constants.get(attribute).text);
                if (constants.get(attribute).text.equals("Code")) {
                    codeName = attribute;
                    code = body;
                } else if (constants.get(attribute).text.equals("RuntimeInvisibleAnnotations")) {
                    annotation = constants.get(ByteBuffer.wrap(body).getChar(2)).text;
                }
            }
            if (attributes.contains("ConstantValue")) {
                continue;
            }
            if (annotation != null) {
                code = Inlining.shape(code, annotation);
                head[HEAD - 1] = Inlining.needsJsr(annotation) ? Inlining.VERSION_WITH_JSR : head[HEAD - 1];
            }
            ByteBuffer start = ByteBuffer.allocate(code == null ? 8 : 10);
            start.putChar(access).putChar(name).putChar(descriptor);
            Member member = new Member();
            if (code != null) {
                start.putChar((char)1).putChar(codeName);
                member.limits = Arrays.copyOf(code, Inlining.INSTRUCTIONS);
                int end = Inlining.INSTRUCTIONS + ByteBuffer.wrap(code).getInt(Inlining.LENGTH);
                member.instructions = Arrays.copyOfRange(code, Inlining.INSTRUCTIONS, end);
                member.tables = Arrays.copyOfRange(code, end, code.length);
            }
            member.head = start.array();
            member.name = constants.get(name).text;
            member.descriptor = constants.get(descriptor).text;
            kept.add(member);
            usedTexts.addAll(List.of((int)name, (int)descriptor, (int)codeName));
        }
        return kept;
    }

    boolean isInterface() {
        return (ByteBuffer.wrap(lineage).getChar() & Modifier.INTERFACE) != 0;
    }

    String superclass() {
        return constants.get(constants.get(ByteBuffer.wrap(lineage).getChar(4)).numbers[0])
            .text.replace('/', '.');
    }

    /** Writes all that follows the constants, with each kind of bytes to its own stream. */
    void writeRest(DataOutputStream heads, DataOutputStream instructions, DataOutputStream tables,
                   boolean withCodeLengths) throws IOException {
        heads.write(lineage);
        for (List<Member> kind : members) {
            heads.writeShort(kind.size());
            for (Member member : kind) {
                heads.write(member.head);
                if (withCodeLengths && member.limits.length > 0) {
                    heads.writeInt(member.limits.length + member.instructions.length + member.tables.length);
                }
                heads.write(member.limits);
                instructions.write(member.instructions);
                tables.write(member.tables);
            }
        }
        heads.writeShort(0);
    }

    private byte[] take(int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return bytes;
    }

    Set<String> strings() {
        Set<String> strings = new HashSet<>();
        constants.stream()
            .filter(each -> each.tag == STRING)
            .forEach(each -> strings.add(constants.get(each.numbers[0]).text));
        return strings;
    }

    ClassFile replaceTexts(UnaryOperator<String> replacement) {
        constants.forEach(constant -> constant.text = replacement.apply(constant.text));
        return this;
    }

    /** Fails if a text has over 65,535 bytes. */
    byte[] bytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(head);
        out.writeShort(constants.size());
        for (Constant constant : constants) {
            if (constant.tag != 0) {
                out.write(constant.tag);
            }
            if (constant.tag == UTF8) {
                out.writeUTF(constant.text);
            }
            for (int number : constant.numbers) {
                out.writeShort(number);
            }
        }
        writeRest(out, out, out, true);
        return bytes.toByteArray();
    }
}
