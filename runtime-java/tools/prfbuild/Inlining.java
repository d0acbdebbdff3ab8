package prfbuild;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Shapes a method's Code attribute so that HotSpot inlines it as its annotation asks. */
final class Inlining {
    // These are HotSpot's FreqInlineSize and MaxInlineSize.
    private static final int LONGEST_IF_HOT = 325, LONGEST = 35;
    // These are places in the attribute.
    static final int LENGTH = 4, INSTRUCTIONS = 8;
    private static final byte GOTO = (byte)0xa7;

    private Inlining() {}

    /**
     * The runtime has two annotations that a class file keeps: {@code InlinedIfHot} and {@code OutOfLine}.
     */
    static byte[] shape(byte[] code, String annotation) throws IOException {
        return lengthen(code, 1 + (annotation.endsWith("/InlinedIfHot;") ? LONGEST : LONGEST_IF_HOT));
    }

    /** The nops stand before the last instruction, so no offset changes. That must be a return or a throw. */
    private static byte[] lengthen(byte[] code, int least) throws IOException {
        int length = ByteBuffer.wrap(code).getInt(LENGTH);
        int last = INSTRUCTIONS + length - 1;
        if (code[last - 2] == GOTO) {
            throw new IOException("a method that is out of line ends in a jump");
        }
        int nops = Math.max(least - length, 0);
        return ByteBuffer.allocate(code.length + nops)
            .put(code, 0, last)
            .put(new byte[nops])
            .put(code, last, code.length - last)
            .putInt(LENGTH, length + nops)
            .array();
    }
}
