package prfruntime.file;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class KeptCallsTest {
    private static final int CAPACITY = 2 << 20;
    private static final int BLOCK = 32 << 10;
    /** So many blocks make up the share of all calls, and so many that of one. */
    private static final int SHARE = 8, ALLOWANCE = 4;
    private static final int LANE = 1;

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();
    private TraceFile file;
    private Blocks blocks;
    private Catalog catalog;
    private long clock = 1;
    private int written;

    @Before
    public void create() throws IOException {
        file = TraceFile.create(folder.newFile().getPath(), 'A', CAPACITY, 1, "test");
        blocks = new Blocks(file);
        catalog = new Catalog(file, blocks);
    }

    /** Writes a block with one event, and gives its place and number. */
    private int[] write(int lane, long nanos) {
        int block = blocks.takeRingBlock(Blocks.EVENT_BLOCK, BLOCK);
        assertNotEquals(0, block);
        file.bytes.putInt(block + Blocks.LANE, lane);
        file.bytes.putInt(block + Blocks.NUMBER, ++written);
        file.bytes.putLong(block + Blocks.START_TIME, clock);
        clock += nanos;
        blocks.close(block, block + Blocks.HEADER_SIZE, 1, clock - 2);
        return new int[] {block, written};
    }

    private int offer(String method, long start, long end) {
        return blocks.kept.offer(catalog, catalog.method("A,ae00,ID," + method, false), start, end - start, 1,
                                 0, 1L << LANE);
    }

    /** Makes a call that spans so many blocks, and gives them. */
    private List<int[]> call(String method, int count, long millis) {
        long start = clock;
        List<int[]> own = new ArrayList<>();
        while (own.size() < count) {
            own.add(write(LANE, millis * 1_000_000 / count));
        }
        offer(method, start, clock - 1);
        return own;
    }

    private void goRound() {
        for (int i = 0; i < 2 * CAPACITY / BLOCK; i++) {
            write(LANE, 10);
        }
    }

    private int remaining(List<int[]> own) {
        int count = 0;
        for (int[] each : own) {
            boolean isThere =
                file.bytes.getLong(each[0]) != 0 && file.bytes.getInt(each[0] + Blocks.NUMBER) == each[1];
            count += isThere ? 1 : 0;
        }
        return count;
    }

    @Test
    public void onlyTheLanesOfACallAreKept() {
        long start = clock;
        List<int[]> own = new ArrayList<>();
        List<int[]> others = new ArrayList<>();
        own.add(write(LANE, 5_000_000));
        others.add(write(LANE + 1, 5_000_000));
        offer("a", start, clock - 1);
        goRound();
        assertEquals(1, remaining(own));
        assertEquals(0, remaining(others));
    }

    @Test
    public void oneCallHasOnlyItsAllowance() {
        List<int[]> own = call("a", 3 * ALLOWANCE, 100);
        goRound();
        assertEquals(ALLOWANCE, remaining(own));
    }

    @Test
    public void whenTheShareIsUsedUpTheSlowestCallsHaveIt() {
        List<List<int[]>> calls = new ArrayList<>();
        for (int i = 0; i < 3 * SHARE; i++) {
            calls.add(call("m" + i, 1, 10 + i * 7 % (3 * SHARE)));
            goRound();
        }
        for (int i = 0; i < calls.size(); i++) {
            assertEquals(i * 7 % (3 * SHARE) >= 2 * SHARE ? 1 : 0, remaining(calls.get(i)));
        }
    }

    @Test
    public void theRecordsAreBoundedAndTheShortestGivesWay() {
        Set<Integer> records = new HashSet<>();
        for (int i = 0; i < 200; i++) {
            records.add(offer("m" + i, 0, 5_000_000 + i));
        }
        assertEquals(CAPACITY >> 14, records.size());
        assertFalse(records.contains(0));
        assertEquals(0, offer("brief", 0, 4_000_000));
        assertTrue(catalog.method("A,ae00,ID,brief", false).keptFrom > 5_000_000);
    }
}
