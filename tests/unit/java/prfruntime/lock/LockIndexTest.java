package prfruntime.lock;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotSame;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.Test;

public class LockIndexTest {
    private final LockIndex index = new LockIndex();
    private final ProfiledThread thread = ProfiledThread.current();

    @Test
    public void anObjectsMonitorIsAnotherLockThanTheObject() {
        ReentrantLock target = new ReentrantLock();
        ProfiledLock lock = index.lockOf(thread, target, true);
        assertNull(index.monitorOf(thread, target, false));
        assertNotSame(lock, index.monitorOf(thread, target, true));
        assertSame(lock, index.lockOf(thread, target, false));
    }

    @Test
    public void anyObjectHasAMonitorButFewAreLocks() {
        assertNull(index.lockOf(thread, "text", true));
        assertEquals("java.lang.String", index.monitorOf(thread, "text", true).state.type);
        assertEquals("java.lang.String.class", index.monitorOf(thread, String.class, true).state.type);
    }

    @Test
    public void linkedSidesAndConditionsLeadToTheirLock() {
        ReentrantReadWriteLock target = new ReentrantReadWriteLock();
        Condition condition = target.writeLock().newCondition();
        ProfiledLock whole = index.lockOf(thread, target, true);
        index.link(target.readLock(), whole, 'r');
        index.link(target.writeLock(), whole, 'w');
        index.link(condition, whole, 'c');
        assertSame(whole.state.read, index.lockOf(thread, target.readLock(), false));
        assertSame(whole, index.lockOf(thread, target.writeLock(), false));
        assertSame(whole, index.lockOf(thread, condition, false));
    }
}
