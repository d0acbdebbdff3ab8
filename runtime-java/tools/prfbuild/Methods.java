package prfbuild;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** Edits a class file's methods: pads those that are {@code OutOfLine}, and keeps nothing but their code. */
final class Methods {
    /** HotSpot's FreqInlineSize. */
    private static final int LONGEST_INLINED = 325;
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, STRING = 8;
    private static final int CODE_HEAD = 8;
    private static final byte GOTO = (byte)0xa7;

    private final ByteBuffer in;
    private final ByteArrayOutputStream edited = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(edited);
    private final String[] texts;

    private Methods(byte[] file) {
        in = ByteBuffer.wrap(file).position(8);
        texts = new String[in.getChar()];
        for (int index = 1; index < texts.length; index++) {
            int tag = in.get();
            boolean isWide = tag == LONG || tag == DOUBLE;
            byte[] body = take(tag == UTF8                     ? in.getChar()
                               : isWide                        ? 8
                               : tag == CLASS || tag == STRING ? 2
                                                               : 4);
            texts[index] = new String(body, StandardCharsets.ISO_8859_1);
            index += isWide ? 1 : 0;
        }
        take(6);
        take(2 * in.getChar());
        for (int fields = in.getChar(); fields > 0; fields--) {
            take(6);
            attributes();
        }
    }

    static byte[] edit(byte[] file) throws IOException {
        Methods methods = new Methods(file);
        int count = methods.in.getChar();
        methods.out.write(file, 0, methods.in.position());
        for (int i = 0; i < count; i++) {
            methods.editNext();
        }
        methods.out.write(methods.take(methods.in.remaining()));
        return methods.edited.toByteArray();
    }

    private void editNext() throws IOException {
        out.write(take(6));
        Map<Integer, byte[]> attributes = attributes();
        // The runtime has no other annotation that a class file keeps.
        boolean isOutOfLine =
            attributes.keySet().removeIf(name -> texts[name].equals("RuntimeInvisibleAnnotations"));
        attributes.keySet().removeIf(name -> !texts[name].equals("Code"));
        out.writeShort(attributes.size());
        for (Map.Entry<Integer, byte[]> code : attributes.entrySet()) {
            byte[] body = isOutOfLine ? padded(code.getValue()) : code.getValue();
            out.writeShort(code.getKey());
            out.writeInt(body.length);
            out.write(body);
        }
    }

    /** The nops stand before the last instruction, so no offset changes. That must be a return or a throw. */
    private static byte[] padded(byte[] attribute) throws IOException {
        int length = ByteBuffer.wrap(attribute).getInt(CODE_HEAD - 4);
        int last = CODE_HEAD + length - 1;
        if (attribute[last - 2] == GOTO) {
            throw new IOException("a method that is out of line ends in a jump");
        }
        int nops = Math.max(LONGEST_INLINED + 1 - length, 0);
        return ByteBuffer.allocate(attribute.length + nops)
            .put(attribute, 0, last)
            .put(new byte[nops])
            .put(attribute, last, attribute.length - last)
            .putInt(CODE_HEAD - 4, length + nops)
            .array();
    }

    private Map<Integer, byte[]> attributes() {
        Map<Integer, byte[]> attributes = new LinkedHashMap<>();
        for (int left = in.getChar(); left > 0; left--) {
            attributes.put((int)in.getChar(), take(in.getInt()));
        }
        return attributes;
    }

    private byte[] take(int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return bytes;
    }
}
