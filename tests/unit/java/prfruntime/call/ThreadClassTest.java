package prfruntime.call;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static prfruntime.call.OtherThreads.assertCollected;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.Test;

public class ThreadClassTest {
    public static class Worker extends Thread {}

    private static class Overrider extends Thread {
        @Override
        public long getId() {
            return 7;
        }
    }

    /** On a busy machine the helper may be late, but the inquiry must have waited for it. */
    private static long inquire(Thread thread) throws InterruptedException {
        long start = System.nanoTime();
        while (ThreadClass.idOf(thread) < ThreadClass.UNKNOWN) {
            long waited = System.nanoTime() - start;
            assertTrue(waited >= 250_000_000 && waited < 20_000_000_000L);
            Thread.sleep(1);
        }
        return ThreadClass.idOf(thread);
    }

    @Test
    public void anInheritedIdIsKnownAtOnceAfterOneInquiry() throws InterruptedException {
        Thread first = new Worker();
        Thread second = new Worker();
        assertEquals(ThreadClass.UNKNOWN, ThreadClass.knownIdOf(first));
        assertEquals(first.getId(), inquire(first));
        assertEquals(second.getId(), ThreadClass.knownIdOf(second));
    }

    @Test
    public void anOverrideInASuperclassGetsAStandInThatLasts() {
        Thread thread = new Overrider() {};
        long standIn = ThreadClass.idOf(thread);
        assertTrue(standIn < ThreadClass.UNKNOWN);
        assertEquals(standIn, ThreadClass.idOf(thread));
        assertEquals(ThreadClass.UNKNOWN, ThreadClass.knownIdOf(thread));
    }

    @Test
    public void aKnownClassDoesNotKeepItsLoader() throws Exception {
        assertCollected(loaderOfKnownClass());
    }

    private static WeakReference<ClassLoader> loaderOfKnownClass() throws Exception {
        URL[] path = {Worker.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            Thread thread = (Thread)loader.loadClass(Worker.class.getName()).getConstructor().newInstance();
            assertEquals(thread.getId(), inquire(thread));
            return new WeakReference<>(loader);
        }
    }
}
