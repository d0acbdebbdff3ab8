package prfruntime.call;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotSame;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;
import static prfruntime.call.OtherThreads.assertCollected;
import static prfruntime.call.OtherThreads.call;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.Test;

public class ThreadsTest {
    private static final class Red extends Attachment {}

    private static final class Blue extends Attachment {}

    private static final class Impostor extends Thread {
        Impostor(Runnable work) {
            super(work);
        }

        @Override
        public long getId() {
            throw new AssertionError("the application's code ran");
        }
    }

    @Test
    public void eachFeatureKeepsItsFirstAttachment() {
        call(() -> {
            assertNull(Threads.attached(Red.class));
            Attachment red = Threads.attach(new Red());
            assertNull(Threads.attached(Blue.class));
            Attachment blue = Threads.attach(new Blue());
            assertSame(red, Threads.attach(new Red()));
            assertSame(red, Threads.attached(Red.class));
            assertSame(blue, Threads.attached(Blue.class));
            return null;
        });
    }

    @Test
    public void anOverriddenIdIsNeverAskedFor() {
        call(Impostor::new, () -> {
            assertTrue(ThreadClass.idOf(Thread.currentThread()) < ThreadClass.UNKNOWN);
            assertSame(Threads.attach(new Red()), Threads.attached(Red.class));
            return null;
        });
    }

    /** They are more than the cache has places, and make the table grow while the others use it. */
    @Test
    public void manyLivingThreadsEachKeepTheirOwn() throws Exception {
        int count = 1100;
        CountDownLatch attached = new CountDownLatch(count);
        List<FutureTask<Boolean>> answers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            answers.add(new FutureTask<>(() -> {
                Red own = new Red();
                Threads.attach(own);
                attached.countDown();
                attached.await();
                return Threads.attached(Red.class) == own;
            }));
            (i % 8 == 0 ? new Impostor(answers.get(i)) : new Thread(answers.get(i))).start();
        }
        for (FutureTask<Boolean> answer : answers) {
            assertTrue(answer.get());
        }
    }

    @Test
    public void aSearchDoesNotWaitForAChange() throws Exception {
        FutureTask<Attachment> search = new FutureTask<>(() -> Threads.attached(Red.class));
        synchronized (Threads.class) {
            new Thread(search).start();
            assertNull(search.get(30, TimeUnit.SECONDS));
        }
    }

    @Test
    public void aThreadIsHeldWeakly() {
        assertCollected(call(() -> {
            Threads.attach(new Red());
            return new WeakReference<>(Thread.currentThread());
        }));
    }

    @Test
    public void laterThreadsClearAwayOneThatHasEndedThoughItIsStillReferredTo() {
        List<Thread> ended = new ArrayList<>();
        WeakReference<Attachment> attachment = call(Impostor::new, () -> {
            ended.add(Thread.currentThread());
            return new WeakReference<>(Threads.attach(new Red()));
        });
        for (int i = 0; i < 2500; i++) {
            call(Threads::register);
        }
        assertCollected(attachment);
        assertEquals(Thread.State.TERMINATED, ended.get(0).getState());
    }

    @Test
    public void releaseRemovesOnlyAnEntryWithoutAttachments() {
        call(() -> {
            ThreadState bare = Threads.register();
            Threads.release(bare, null);
            Attachment red = Threads.attach(new Red());
            ThreadState laden = Threads.register();
            assertNotSame(bare, laden);
            Threads.release(laden, null);
            assertSame(laden, Threads.register());
            assertSame(red, Threads.attached(Red.class));
            return null;
        });
    }
}
