package prfruntime.file;

import static org.junit.Assert.assertEquals;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.junit.Test;

public class RunFolderTest {
    private static final long DAY = 86_400;

    /** The range has a leap year at a century, 2000, and a century that is none, 2100. */
    @Test
    public void theTimestampOfEveryDayAgreesWithTheJdk() {
        DateTimeFormatter format =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);
        for (long day = 0; day < 132 * 365; day++) {
            long seconds = day * DAY + day * 7919 % DAY;
            assertEquals(format.format(Instant.ofEpochSecond(seconds)), RunFolder.timestamp(seconds));
        }
    }

    @Test
    public void theDateChangesAtMidnight() {
        assertEquals("19701231T235959Z", RunFolder.timestamp(365 * DAY - 1));
        assertEquals("19710101T000000Z", RunFolder.timestamp(365 * DAY));
    }
}
