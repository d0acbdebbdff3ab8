package prfruntime.file;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class QuotaTest {
    private static final int MIB = 1 << 20;
    private static final int FOLDER = 4096;

    @Rule
    public final TemporaryFolder parent = new TemporaryFolder();

    @After
    public void clearSettings() {
        System.clearProperty("prf.size");
        System.clearProperty("prf.quota");
    }

    /** Adds a run that takes so many bytes with its folder. */
    private File addRun(String name, long bytes) throws IOException {
        File trace = new File(parent.newFolder(name), RunFolder.FILE_NAME);
        try (RandomAccessFile file = new RandomAccessFile(trace, "rw")) {
            file.setLength(bytes - FOLDER);
        }
        return trace;
    }

    private Quota quota(String limit) {
        System.setProperty("prf.size", "2m");
        System.setProperty("prf.quota", limit);
        return new Quota(parent.getRoot(), new RunSettings(), "2030");
    }

    @Test
    public void aRunThatJustFitsGetsItsWholeSize() throws IOException {
        addRun("2020", 6 * MIB - FOLDER);
        assertEquals(2 * MIB, quota("8m").size);
    }

    @Test
    public void aRunThatDoesNotFitGetsHalfOfWhatIsLeft() throws IOException {
        addRun("2020", 3 * MIB);
        addRun("2040", 3 * MIB);
        Quota quota = quota("8m");
        assertEquals(MIB, quota.size);
        assertTrue(quota.shortage, quota.shortage.contains("hold 6144 KiB of 8192 KiB"));
    }

    @Test
    public void thereIsNoRunUnderTheSmallestSizeUnlessTheQuotaIsOff() throws IOException {
        addRun("2020", 8 * MIB - 2 * RunSettings.SMALLEST_SIZE);
        assertEquals(RunSettings.SMALLEST_SIZE, quota("8m").size);
        addRun("2021", FOLDER + 1);
        assertEquals(0, quota("8m").size);
        assertEquals(2 * MIB, quota("off").size);
    }

    @Test
    public void theSavedSumOfManyRunsHoldsOnlyUntilOneIsRemoved() throws IOException {
        File large = addRun("1999", 4 * MIB);
        for (int run = 0; run < 384; run++) {
            addRun("2020-" + run, 2 * FOLDER);
        }
        assertEquals(MIB / 2, quota("8m").size);
        assertTrue(large.delete());
        assertEquals(MIB / 2, quota("8m").size);
        assertTrue(large.getParentFile().delete());
        assertEquals(2 * MIB, quota("8m").size);
    }
}
