package prfbuild;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * Sorts the bytes of class files by kind, which makes them deflate better. Each section comes after its
 * size:
 *
 * <ol>
 * <li>Every distinct text, as encoded and followed by a zero, in the order of first use.
 * <li>The constants' tags, and the bodies of those that are no text. A reference to a constant is twice its
 *     index or, if that comes later, twice the distance plus one.
 * <li>For each class's name and each text in its pool, 0 if that is the next new text, and else its number.
 * <li>What stands before each pool, or a zero for a class of the JDK; and after it, but for these two:
 * <li>The methods' instructions.
 * <li>The rest of their Code attributes. No section has their lengths.
 * </ol>
 */
final class Sections {
    private final Section texts = new Section(), pools = new Section(), textNumbers = new Section(),
                          heads = new Section(), instructions = new Section(), tables = new Section();
    private final Map<String, Integer> numberByText = new HashMap<>();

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
            addText(file.getKey().replace('.', '/'));
            if (file.getValue() == null) {
                heads.write(0);
            } else {
                split(file.getValue());
            }
        }
    }

    private void addText(String text) throws IOException {
        Integer known = numberByText.putIfAbsent(text, numberByText.size() + 1);
        textNumbers.writeShort(known == null ? 0 : known);
        if (known == null) {
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            new DataOutputStream(encoded).writeUTF(text);
            texts.write(encoded.toByteArray(), 2, encoded.size() - 2);
            texts.write(0);
        }
    }

    private void split(ClassFile file) throws IOException {
        heads.write(file.head);
        heads.writeShort(file.constants.size());
        file.writeRest(heads, instructions, tables, false);
        for (int index = 1; index < file.constants.size(); index++) {
            ClassFile.Constant constant = file.constants.get(index);
            if (constant.tag != 0) {
                pools.write(constant.tag);
            }
            if (constant.tag == ClassFile.UTF8) {
                addText(constant.text);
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
            for (Section section : List.of(texts, pools, textNumbers, heads, instructions, tables)) {
                section.deflateTo(out);
            }
        }
        return deflated.toByteArray();
    }
}
