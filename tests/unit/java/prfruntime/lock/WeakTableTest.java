package prfruntime.lock;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;
import static prfruntime.call.OtherThreads.assertCollected;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

public class WeakTableTest {
    private static final WeakTable.Value IDLE = sweep -> true;
    private static final WeakTable.Value NEEDED = sweep -> false;

    private final WeakTable<WeakTable.Value> table = new WeakTable<>();
    private final List<Object> keys = new ArrayList<>();

    private void fill(int count, WeakTable.Value value) {
        for (int i = 0; i < count; i++) {
            Object key = new Object();
            keys.add(key);
            table.add(key, value);
        }
    }

    @Test
    public void keysAreComparedByIdentityAndTheFirstValueStays() {
        String key = new String("key");
        WeakTable.Entry<WeakTable.Value> entry = table.add(key, IDLE);
        assertNull(table.find(new String("key")));
        assertSame(entry, table.add(key, NEEDED));
        assertSame(IDLE, table.find(key).value);
    }

    @Test
    public void aCollectedKeyLosesItsEntryAtTheNextSweep() {
        WeakTable.Entry<WeakTable.Value> entry = table.add(new Object(), NEEDED);
        assertCollected(entry);
        assertFalse(entry.isDropped);
        fill(256, NEEDED);
        assertTrue(entry.isDropped);
    }

    @Test
    public void idleValuesStayWhileThereIsNoCrowd() {
        fill(1000, IDLE);
        assertEquals(1000, keys.stream().filter(key -> table.find(key) != null).count());
    }

    @Test
    public void aCrowdDropsOnlyIdleValues() {
        fill(1000, NEEDED);
        fill(200_000, IDLE);
        assertTrue(keys.stream().limit(1000).allMatch(key -> table.find(key) != null));
        assertTrue(keys.stream().filter(key -> table.find(key) != null).count() <= 1 << 16);
    }
}
