package prfruntime.file;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class TraceFileTest {
    private static final int CAPACITY = 256 << 10;
    private static final int OFFSET = 1024;

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();
    private TraceFile file;

    @Before
    public void create() throws IOException {
        file = TraceFile.create(folder.newFile().getPath(), 'A', CAPACITY, 1, "test");
    }

    @Test
    public void textIsWrittenAsTheJdkWritesModifiedUtf8() throws IOException {
        String text = "\0a\u007f\u0080\u07ff\u0800\uffff\ud83d\ude00\ud800";
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        new DataOutputStream(expected).writeUTF(text);
        byte[] written = new byte[file.putText(OFFSET, text, 100)];
        for (int i = 0; i < written.length; i++) {
            written[i] = file.bytes.get(OFFSET + i);
        }
        assertArrayEquals(Arrays.copyOfRange(expected.toByteArray(), 2, expected.size()), written);
        assertEquals(written.length, TraceFile.encodedSize(text));
    }

    @Test
    public void textIsCutBetweenCharacters() {
        int[] sizeByRoom = {0, 1, 1, 3, 3, 3, 6, 6};
        for (int room = 0; room < sizeByRoom.length; room++) {
            assertEquals(sizeByRoom[room], file.putText(OFFSET, "a\u00e9\u20ac", room));
            assertEquals(0, file.bytes.get(OFFSET + sizeByRoom[room]));
        }
    }

    @Test
    public void theFileDoublesUpToItsCapacity() {
        for (long length = 64 << 10; length < CAPACITY; length *= 2) {
            assertEquals(length, new File(file.path).length());
            assertTrue(file.grow());
        }
        assertFalse(file.grow());
        assertEquals(CAPACITY, new File(file.path).length());
    }

    @Test
    public void closedBlocksAreReusedAndTheirEventsCountedButAHeldOneStays() {
        Blocks blocks = new Blocks(file);
        int held = blocks.takeRingBlock(Blocks.EVENT_BLOCK, 4096);
        int taken = 1000;
        for (int i = 0; i < taken; i++) {
            int block = blocks.takeRingBlock(Blocks.EVENT_BLOCK, 4096);
            assertNotEquals(0, block);
            assertTrue(block >= held + blocks.size(held) && block + blocks.size(block) <= CAPACITY);
            blocks.close(block, block + Blocks.HEADER_SIZE, 1, i + 1);
        }
        long kept = file.words.get(TraceFile.BLOCKS) - 1;
        assertEquals(taken - kept, file.words.get(TraceFile.DROPPED_EVENTS));
        assertEquals(taken - kept, file.words.get(TraceFile.DROPPED_UNTIL));
    }

    @Test
    public void writersLeaveHalfOfTheFileForTheTables() {
        Blocks blocks = new Blocks(file);
        while (blocks.hasEventRoom()) {
            assertNotEquals(0, blocks.takeRingBlock(Blocks.EVENT_BLOCK, 4096));
        }
        int tables = 0;
        while (blocks.takeTableBlock(4096, 4096) != 0) {
            tables += 4096;
        }
        assertEquals(CAPACITY / 2, tables);
    }
}
