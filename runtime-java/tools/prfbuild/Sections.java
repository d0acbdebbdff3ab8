package prfbuild;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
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
    private final Section texts = new Section(), pools = new Section(), textNumbers = new Section(),
                          rests = new Section(), list = new Section();
    /** The texts in the order of the pools. */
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

    /** A class of the JDK has null for its file. */
    Sections(Map<String, ClassFile> files) throws IOException {
        for (Map.Entry<String, ClassFile> file : files.entrySet()) {
            list.writeUTF(file.getKey());
            list.writeInt(file.getValue() == null ? 0 : file.getValue().bytes().length);
            if (file.getValue() != null) {
                split(file.getValue());
            }
        }
        distinct = new ArrayList<>(new TreeSet<>(met));
        for (String text : distinct) {
            texts.writeUTF(text);
        }
        for (String text : met) {
            textNumbers.writeShort(Collections.binarySearch(distinct, text));
        }
    }

    private void split(ClassFile file) throws IOException {
        rests.write(file.head);
        rests.writeShort(file.constants.size());
        rests.write(file.rest);
        for (int index = 1; index < file.constants.size(); index++) {
            ClassFile.Constant constant = file.constants.get(index);
            if (constant.tag != 0) {
                pools.write(constant.tag);
            }
            if (constant.tag == ClassFile.UTF8) {
                met.add(constant.text);
            }
            for (int number : constant.numbers) {
                boolean isValue = constant.tag < ClassFile.CLASS;
                pools.writeShort(isValue ? number : number > index ? 2 * (number - index) + 1 : 2 * number);
            }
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
