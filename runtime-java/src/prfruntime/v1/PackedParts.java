package prfruntime.v1;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import prfruntime.contract.Part;

/**
 * Holds the runtime's parts as string constants, since a class loader may serve no resources. The build
 * appends each part's code to its name, and prfinstrument cuts it off again where an output does not need it.
 */
final class PackedParts {
    private static final int CLASS_HEAD = 10, UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, STRING = 8;

    /** The sections of a part, and how far each has been read; see {@code PartPacker}. */
    private final byte[] texts, pools, textNumbers, rests;
    private int inPools, inTextNumbers, inRests;
    private final int[] textStarts;

    private PackedParts(DataInputStream in) throws IOException {
        texts = section(in);
        pools = section(in);
        textNumbers = section(in);
        rests = section(in);
        textStarts = new int[in.readInt() + 1];
        for (int i = 1; i < textStarts.length; i++) {
            textStarts[i] = textStarts[i - 1] + 2 + numberAt(texts, textStarts[i - 1]);
        }
    }

    /**
     * Gives the classes that a part uses, by name. Those of the JDK have no bytes. In the core, the bridge
     * comes first.
     */
    static Map<String, byte[]> classesOf(String part) throws IOException {
        char[] septets = codeOf(part).toCharArray();
        byte[] deflated = new byte[septets.length / 8 * 7];
        for (int group = 0; group < septets.length / 8; group++) {
            decodeGroup(septets, deflated, group);
        }
        Map<String, byte[]> classes = new LinkedHashMap<>();
        try (DataInputStream in =
                 new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(deflated)))) {
            PackedParts packed = new PackedParts(in);
            for (DataInputStream list = new DataInputStream(new ByteArrayInputStream(section(in)));
                 list.available() > 0;) {
                classes.put(list.readUTF(), packed.nextClass(list.readInt()));
            }
        }
        return classes;
    }

    /** Seven characters hold the low bits of a byte each, and the eighth holds their high bits. */
    private static void decodeGroup(char[] septets, byte[] bytes, int group) {
        for (int i = 0; i < 7; i++) {
            bytes[7 * group + i] = (byte)(septets[8 * group + i] | septets[8 * group + 7] >> i << 7);
        }
    }

    private static byte[] section(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private static int numberAt(byte[] bytes, int at) {
        return (bytes[at] & 0xff) << 8 | bytes[at + 1] & 0xff;
    }

    private byte[] nextClass(int size) {
        if (size == 0) {
            return new byte[0];
        }
        byte[] file = Arrays.copyOf(Arrays.copyOfRange(rests, inRests, inRests += CLASS_HEAD), size);
        int at = CLASS_HEAD;
        for (int index = 1, count = numberAt(file, CLASS_HEAD - 2); index < count; index++) {
            int tag = file[at++] = pools[inPools++];
            at = tag == UTF8 ? addText(file, at) : addNumbers(file, at, tag, index);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        System.arraycopy(rests, inRests, file, at, size - at);
        inRests += size - at;
        return file;
    }

    private int addText(byte[] file, int at) {
        int number = numberAt(textNumbers, inTextNumbers);
        int size = textStarts[number + 1] - textStarts[number];
        System.arraycopy(texts, textStarts[number], file, at, size);
        inTextNumbers += 2;
        return at + size;
    }

    private int addNumbers(byte[] file, int start, int tag, int index) {
        int end = start + (tag == LONG || tag == DOUBLE ? 8 : tag == CLASS || tag == STRING ? 2 : 4);
        for (int at = start; at < end; at += 2, inPools += 2) {
            int number = numberAt(pools, inPools);
            number = tag < CLASS ? number : (number >> 1) + ((number & 1) != 0 ? index : 0);
            file[at] = (byte)(number >> 8);
            file[at + 1] = (byte)number;
        }
        return end;
    }

    private static String codeOf(String part) {
        for (String packed :
             new String[] {Part.CORE + ":", Part.LAYER + ":", Part.LOCK + ":", Part.PATCH + ":"}) {
            if (packed.startsWith(part) && packed.length() > part.length() + 1) {
                return packed.substring(part.length() + 1);
            }
        }
        throw new IllegalStateException("this copy of the runtime lacks the part");
    }
}
