package prfbuild;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * Sorts the bytes of class files by kind, which makes them deflate to a fifth less. Each section comes after
 * its size:
 *
 * <ol>
 * <li>Every distinct text of the constant pools, as encoded, in sorted order.
 * <li>The constants' tags, and the bodies of those that are no text. A reference to a constant is twice its
 *     index or, if that comes later, twice the distance plus one.
 * <li>The number of each text that the pools hold.
 * <li>What stands before and after each pool. The count of texts follows this section.
 * <li>Each class's name and size.
 * </ol>
 */
final class Sections {
    private static final int CLASS_HEAD = 10, UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, STRING = 8,
                             NAME_AND_TYPE = 12;

    private final Section texts = new Section(), pools = new Section(), textNumbers = new Section(),
                          rests = new Section(), list = new Section();
    /** The texts in the order of the pools, with a character for each byte. */
    private final List<String> met = new ArrayList<>();
    private final List<String> distinct;

    private static final class Section extends DataOutputStream {
        Section() {
            super(new ByteArrayOutputStream());
        }

        /** Each section gets Huffman codes of its own. */
        void deflateTo(DataOutputStream stream) throws IOException {
            stream.writeInt(size());
            ((ByteArrayOutputStream)out).writeTo(stream);
            stream.flush();
        }
    }

    Sections(Map<String, byte[]> files) throws IOException {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            list.writeUTF(file.getKey());
            list.writeInt(file.getValue().length);
            if (file.getValue().length > 0) {
                split(ByteBuffer.wrap(file.getValue()));
            }
        }
        distinct = new ArrayList<>(new TreeSet<>(met));
        for (String text : distinct) {
            texts.writeShort(text.length());
            texts.writeBytes(text);
        }
        for (String text : met) {
            textNumbers.writeShort(Collections.binarySearch(distinct, text));
        }
    }

    private void split(ByteBuffer file) throws IOException {
        rests.write(file.array(), 0, CLASS_HEAD);
        for (int index = 1, count = file.position(CLASS_HEAD - 2).getChar(); index < count; index++) {
            int tag = file.get();
            pools.write(tag);
            if (tag == UTF8) {
                byte[] text = new byte[file.getChar()];
                file.get(text);
                met.add(new String(text, StandardCharsets.ISO_8859_1));
            } else {
                splitNumbers(file, tag, index);
            }
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        rests.write(file.array(), file.position(), file.remaining());
    }

    private void splitNumbers(ByteBuffer file, int tag, int index) throws IOException {
        if (tag > NAME_AND_TYPE) {
            throw new IOException(
                "the runtime may have no lambda, as the JDK takes long to link its first one");
        }
        for (int left = tag == LONG || tag == DOUBLE    ? 4
                        : tag == CLASS || tag == STRING ? 1
                                                        : 2;
             left > 0; left--) {
            int number = file.getChar();
            pools.writeShort(tag < CLASS ? number : number > index ? 2 * (number - index) + 1 : 2 * number);
        }
    }

    byte[] deflate() throws IOException {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(
                 new DeflaterOutputStream(deflated, new Deflater(Deflater.BEST_COMPRESSION), true))) {
            for (Section section : List.of(texts, pools, textNumbers, rests)) {
                section.deflateTo(out);
            }
            out.writeInt(distinct.size());
            list.deflateTo(out);
        }
        return deflated.toByteArray();
    }
}
