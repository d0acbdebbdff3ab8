import app.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Usage: Threads together|subclassed|in-turn|virtual|virtual-in-turn|virtual-yielding THREADS BRANCHES */
public final class Threads {
    private Threads() {}

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[1]);
        int branches = Integer.parseInt(arguments[2]);
        Runnable work = () -> {
            for (int i = 1; i <= branches; i++) {
                Work.branch(i);
            }
        };
        if (arguments[0].equals("virtual")) {
            allWaitingAtOnce(count, work);
            return;
        }
        Runnable task = taskOf(arguments[0], work);
        List<Thread> running = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            running.add(start(arguments[0], task));
            if (arguments[0].endsWith("in-turn") && running.size() == 16) {
                running.remove(0).join();
            }
        }
        for (Thread thread : running) {
            thread.join();
        }
        System.out.println(usedHeap());
    }

    private static Runnable taskOf(String kind, Runnable work) {
        if (kind.endsWith("yielding")) {
            return () -> yieldInsideAndBetweenCalls(work);
        }
        return kind.endsWith("in-turn") ? work : () -> Work.outer(work);
    }

    private static void yieldInsideAndBetweenCalls(Runnable work) {
        for (int round = 0; round < 10; round++) {
            Work.outer(() -> {
                Work.inner(Thread::yield);
                work.run();
            });
            Thread.yield();
        }
    }

    private static Thread start(String kind, Runnable work) throws ReflectiveOperationException {
        if (kind.startsWith("virtual")) {
            return (Thread)Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
        }
        Thread thread = kind.equals("subclassed") ? new Thread(work) {
            @Override
            public long getId() {
                return 1;
            }
        } : new Thread(work);
        thread.start();
        return thread;
    }

    /** Prints the heap in use while every thread waits inside two traced calls. */
    private static void allWaitingAtOnce(int count, Runnable work) throws Exception {
        Work.advanced(); // Under its level. Start-up is not to compete with the making of the threads.
        CountDownLatch arrived = new CountDownLatch(count);
        CountDownLatch released = new CountDownLatch(1);
        Runnable wait = () -> {
            arrived.countDown();
            Waiting.await(released);
        };
        Runnable body = () -> {
            Work.inner(wait);
            work.run();
        };
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(start("virtual", () -> Work.outer(body)));
        }
        arrived.await();
        System.out.println(usedHeap());
        released.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        threads.clear();
        System.out.println(usedHeap());
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
