package prfruntime.file;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class RowTest {
    @Test
    public void theShortestDurationsHaveABucketEach() {
        for (int duration = 0; duration < 16; duration++) {
            assertEquals(duration, Row.bucketOf(duration));
        }
    }

    @Test
    public void eachLongerPowerOfTwoHasEightBucketsOfEqualWidth() {
        int bucket = 16;
        for (int power = 4; power < 63; power++) {
            long width = 1L << power - 3;
            for (int eighth = 8; eighth < 16; eighth++, bucket++) {
                assertEquals(bucket, Row.bucketOf(eighth * width));
                assertEquals(bucket, Row.bucketOf(eighth * width + width - 1));
            }
        }
    }

    @Test
    public void theLongestDurationFitsTheLastPage() {
        assertTrue(Row.bucketOf(Long.MAX_VALUE) < 64 * 8);
    }
}
