import app.Work;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Obeys its arguments, or without any the lines of its input. It answers each line when it is done. */
public final class Script {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private static Object[] hoard;

    private Script() {}

    public static void main(String[] arguments) {
        for (String command : arguments) {
            obey(command);
        }
        if (arguments.length == 0) {
            obeyInput();
        }
    }

    private static void obeyInput() {
        try {
            for (String line; (line = INPUT.readLine()) != null && !line.equals("return");) {
                obey(line);
                System.out.println("done");
            }
        } catch (IOException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    private static void obey(String command) {
        String[] words = (command + " 0").split(" ");
        int number = Integer.parseInt(words[1]);
        switch (words[0]) {
        case "levels":
            Work.leaf(0);
            Work.advanced();
            Work.maintenance();
            break;
        case "branches":
            branches(number);
            break;
        case "spin":
            Work.spin(number * 1_000_000L);
            break;
        case "leaves": // Each call follows so many microseconds of untraced work.
            Work.outer(() -> leaves(Integer.parseInt(words[2]), number));
            break;
        case "spins": // Each call takes so many microseconds, and makes a tiny one.
            Work.outer(() -> {
                for (int i = 0; i < number; i++) {
                    Work.leaf(i);
                    Work.spin(Integer.parseInt(words[2]) * 1000L);
                }
            });
            break;
        case "descents":
            for (int i = 0; i < number; i++) {
                Work.descend(0);
            }
            break;
        case "levels-often":
            for (int i = 0; i < number; i++) {
                Work.advanced();
            }
            break;
        case "named-inside":
            Work.outer(() -> obey("levels-often " + number));
            break;
        case "watchers":
            System.out.println(watchers().count());
            break;
        case "await-watcher": // A watcher has signed into the trace by the time it first sleeps.
            while (watchers().anyMatch(thread -> thread.getState() != Thread.State.TIMED_WAITING)) {
                LockSupport.parkNanos(1_000_000);
            }
            break;
        case "await-no-watcher":
            while (watchers().count() > 0) {
                LockSupport.parkNanos(10_000_000);
            }
            break;
        case "mostly-quick":
            Work.outer(() -> {
                branches(number);
                Work.inner(() -> Work.spin(300_000_000));
                branches(number);
            });
            break;
        case "call": // The commands up to "return" are obeyed inside it.
            Work.outer(() -> {
                System.out.println("done");
                obeyInput();
            });
            break;
        case "delayed-exit": // The inner exit needs the lock, to make room for its method's first duration.
            CountDownLatch held = new CountDownLatch(1);
            Work.outer(() -> Work.inner(() -> {
                background("holder", () -> holdTraceLock(held, number));
                Waiting.await(held);
            }));
            break;
        case "hang":
            CountDownLatch inside = new CountDownLatch(1);
            background("hanging", () -> Work.outer(() -> Work.inner(() -> {
                inside.countDown();
                Waiting.await(new CountDownLatch(1));
            })));
            Waiting.await(inside);
            break;
        case "churn":
            background("churning", () -> Work.outer(() -> branches(Integer.MAX_VALUE - 1)));
            break;
        case "constructions":
            Constructions.main(new String[] {"outermost", words[1]});
            break;
        case "halt":
            Runtime.getRuntime().halt(number);
            break;
        case "exhaust":
            Work.inner(Script::exhaustHeap);
            break;
        default:
            throw new IllegalArgumentException(command);
        }
    }

    private static void branches(int count) {
        for (int i = 1; i <= count; i++) {
            Work.branch(i);
        }
    }

    private static void leaves(int microseconds, int count) {
        for (int i = 0; i < count; i++) {
            Work.leaf(i);
            for (long start = System.nanoTime(); System.nanoTime() - start < microseconds * 1000L;) {
                // Only the time matters.
            }
        }
    }

    private static void holdTraceLock(CountDownLatch held, int milliseconds) {
        long end = System.nanoTime() + milliseconds * 1_000_000L;
        synchronized ("prf.run.2.lock") {
            held.countDown();
            while (System.nanoTime() < end) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private static Stream<Thread> watchers() {
        return Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().equals("prf-watch"));
    }

    private static void background(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    /** Makes 1,000 calls of a known method and one of a new one while the heap is full. */
    private static void exhaustHeap() {
        Work.leaf(0);
        try {
            for (;;) {
                hoard = new Object[] {hoard};
            }
        } catch (OutOfMemoryError full) {
            for (int i = 0; i < 1000; i++) {
                Work.leaf(i);
            }
            Work.mix(0);
            hoard = null;
            throw full;
        }
    }
}
