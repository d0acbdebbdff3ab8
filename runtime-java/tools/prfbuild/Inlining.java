package prfbuild;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Shapes a method's Code attribute so that HotSpot inlines it as its annotation asks. */
final class Inlining {
    // These are HotSpot's FreqInlineSize and MaxInlineSize, and nine tenths of that.
    private static final int LONGEST_IF_HOT = 325, LONGEST = 35, LONGEST_NESTED_IN_C1 = 31;
    /** HotSpot's C1InlineStackLimit. */
    private static final int MOST_LOCALS_IN_C1 = 5;
    // These are places in the attribute.
    static final int MAX_LOCALS = 2, LENGTH = 4, INSTRUCTIONS = 8;
    private static final byte GOTO = (byte)0xa7;

    private Inlining() {}

    static byte[] shape(byte[] code, String annotation) throws IOException {
        if (annotation.endsWith("/OutOfLine;")) {
            return lengthen(code, LONGEST_IF_HOT + 1);
        }
        if (!annotation.endsWith("/OutOfLineInC1;") || ByteBuffer.wrap(code).getInt(LENGTH) > LONGEST) {
            throw new IOException("a method cannot be made " + annotation);
        }
        ByteBuffer shaped = ByteBuffer.wrap(lengthen(code, LONGEST_NESTED_IN_C1 + 1));
        return shaped.putChar(MAX_LOCALS, (char)(shaped.getChar(MAX_LOCALS) + MOST_LOCALS_IN_C1 + 1)).array();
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
