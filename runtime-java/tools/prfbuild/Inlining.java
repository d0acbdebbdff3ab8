package prfbuild;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Shapes a method's Code attribute so that HotSpot inlines it as its annotation asks. */
final class Inlining {
    /** This is HotSpot's FreqInlineSize. */
    private static final int LONGEST_INLINED = 325;
    // These are places in the attribute.
    static final int LENGTH = 4, INSTRUCTIONS = 8;
    /** No later version of the class file format allows a jsr without a failed verification first. */
    static final byte VERSION_WITH_JSR = 49;
    private static final byte GOTO = (byte)0xa7, JSR = (byte)0xa8, ATHROW = (byte)0xbf;

    private Inlining() {}

    /** The runtime has two annotations that a class file keeps: this and {@code OutOfLine}. */
    static boolean needsJsr(String annotation) {
        return annotation.endsWith("/InlinedOnlyByC2;");
    }

    /**
     * No offset changes: a jsr comes after the last instruction, and nops come before it. That must be a
     * return or a throw.
     */
    static byte[] shape(byte[] code, String annotation) throws IOException {
        int length = ByteBuffer.wrap(code).getInt(LENGTH);
        int end = INSTRUCTIONS + length;
        if (code[end - 3] == GOTO) {
            throw new IOException("a method that is annotated for the JIT ends in a jump");
        }
        return needsJsr(annotation)
            ? insert(code, end, new byte[] {JSR, 0, 3, ATHROW})
            : insert(code, end - 1, new byte[Math.max(LONGEST_INLINED + 1 - length, 0)]);
    }

    private static byte[] insert(byte[] code, int at, byte[] instructions) {
        return ByteBuffer.allocate(code.length + instructions.length)
            .put(code, 0, at)
            .put(instructions)
            .put(code, at, code.length - at)
            .putInt(LENGTH, ByteBuffer.wrap(code).getInt(LENGTH) + instructions.length)
            .array();
    }
}
