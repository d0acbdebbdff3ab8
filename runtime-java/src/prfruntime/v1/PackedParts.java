package prfruntime.v1;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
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

    private static final int TEXTS = 0, POOLS = 1, TEXT_NUMBERS = 2, HEADS = 3, INSTRUCTIONS = 4, TABLES = 5;
    private static final int MEMBER_HEAD = 8, CODE_HEAD = 8, HANDLER = 8, ATTRIBUTE_HEAD = 6;
    private static final int LONGEST_CLASS = 1 << 16;

    /** The sections of a part, and how far each has been read; see the build's {@code Sections}. */
    private final byte[][] sections = new byte[TABLES + 1][];
    private final int[] positions = new int[TABLES + 1];
    /** Where each text ends that has been met, after its zero. The first has the number 1. */
    private final int[] textEnds;
    private int textCount;
    /** The class in hand. */
    private final byte[] file = new byte[LONGEST_CLASS];
    private int size;

    private PackedParts(DataInputStream in) throws IOException {
        for (int i = 0; i < sections.length; i++) {
            in.readFully(sections[i] = new byte[in.readInt()]);
        }
        textEnds = new int[sections[TEXT_NUMBERS].length];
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
            while (packed.positions[HEADS] < packed.sections[HEADS].length) {
                classes.put(packed.nextName(), packed.nextClass());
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

    private static int numberAt(byte[] bytes, int at) {
        return (bytes[at] & 0xff) << 8 | bytes[at + 1] & 0xff;
    }

    private int nextNumber(int section) {
        return numberAt(sections[section], (positions[section] += 2) - 2);
    }

    private void addNumber(int number) {
        file[size++] = (byte)(number >> 8);
        file[size++] = (byte)number;
    }

    /** Adds so many bytes of a section to the class, and gives the number that the class then ends in. */
    private int copy(int section, int length) {
        System.arraycopy(sections[section], positions[section], file, size, length);
        positions[section] += length;
        size += length;
        return numberAt(file, size - 2);
    }

    private String nextName() {
        size = 0;
        addText();
        return new String(file, 2, size - 2, StandardCharsets.UTF_8).replace('/', '.');
    }

    private byte[] nextClass() {
        size = 0;
        if (sections[HEADS][positions[HEADS]] == 0) {
            positions[HEADS]++;
            return new byte[0];
        }
        for (int index = 1, count = copy(HEADS, CLASS_HEAD); index < count; index++) {
            int tag = file[size++] = sections[POOLS][positions[POOLS]++];
            if (tag == UTF8) {
                addText();
            } else {
                addNumbers(tag, index);
            }
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        copy(HEADS, 2 * copy(HEADS, 8)); // The count of the interfaces comes fourth.
        addMembers();
        addMembers();
        copy(HEADS, 2);
        return Arrays.copyOf(file, size);
    }

    private void addText() {
        int number = nextNumber(TEXT_NUMBERS);
        if (number == 0) {
            int end = textEnds[textCount];
            while (sections[TEXTS][end++] != 0) {
                // No encoded text holds a zero.
            }
            textEnds[number = ++textCount] = end;
        }
        int length = textEnds[number] - 1 - (positions[TEXTS] = textEnds[number - 1]);
        addNumber(length);
        copy(TEXTS, length);
    }

    private void addNumbers(int tag, int index) {
        for (int left = tag == LONG || tag == DOUBLE    ? 4
                        : tag == CLASS || tag == STRING ? 1
                                                        : 2;
             left > 0; left--) {
            int number = nextNumber(POOLS);
            addNumber(tag < CLASS ? number : (number >> 1) + ((number & 1) != 0 ? index : 0));
        }
    }

    /** A member's only attribute is its code, and that one's is its stack map (JVMS 4.7.3). */
    private void addMembers() {
        for (int left = copy(HEADS, 2); left > 0; left--) {
            if (copy(HEADS, MEMBER_HEAD) > 0) {
                copy(HEADS, 2);
                int start = size += 4;
                copy(INSTRUCTIONS, copy(HEADS, CODE_HEAD));
                if (copy(TABLES, HANDLER * copy(TABLES, 2) + 2) > 0) {
                    copy(TABLES, copy(TABLES, ATTRIBUTE_HEAD));
                }
                ByteBuffer.wrap(file).putInt(start - 4, size - start);
            }
        }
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
