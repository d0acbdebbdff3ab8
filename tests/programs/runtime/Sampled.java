import app.Mixed;
import app.Work;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Scenes for the sampler. Usage: Sampled SCENE */
public final class Sampled {
    private static final int ENOUGH_SAMPLES = 60;
    /** Where the trace's header has the number of samples. */
    private static final int SAMPLES_OFFSET = 104;
    private static final long LOOK_NANOS = 50_000_000, LONGEST_NANOS = 20_000_000_000L;

    private static volatile boolean isOver;
    private static long sum;

    private Sampled() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
        case "overloads":
            Work.outer(() -> shares(1000));
            break;
        case "outermost":
            shares(1000);
            break;
        case "outermost-later":
            Work.outer(() -> System.out.println(lasting(400, 0, Sampled::share)));
            Thread.sleep(Integer.parseInt(arguments[1]));
            shares(1200);
            break;
        case "outermost-sleeps":
            for (int i = 0; i < 3_000_000; i++) {
                Work.inner(() -> {});
            }
            Work.inner(() -> System.out.println(lasting(1200, ENOUGH_SAMPLES, Sampled::rest)));
            break;
        case "virtual-outermost":
            startVirtual(() -> shares(1000)).join();
            break;
        case "states":
            states();
            break;
        case "virtual":
            startVirtual(() -> Work.outer(() -> shares(300))).join();
            break;
        case "crowd":
            crowd();
            break;
        case "busy-crowd":
        case "hashed-crowd":
            busyCrowd(arguments[0].startsWith("hashed"));
            break;
        case "overridden":
            overridden();
            break;
        default:
            pauses();
        }
    }

    private static Thread startVirtual(Runnable work) throws ReflectiveOperationException {
        return (Thread)Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
    }

    /**
     * Repeats a step for so long and for so many samples at least, and gives the nanoseconds that this took.
     * On a busy machine the sampler may rest for a second, so a scene ends just after a sample.
     */
    private static long lasting(long millis, int samples, Runnable step) {
        long start = System.nanoTime();
        step.run();
        long first = samplesTaken();
        for (long seen = first, now = start; now - start < LONGEST_NANOS;) {
            for (long looked = now; (now = System.nanoTime()) - looked < LOOK_NANOS;) {
                step.run();
            }
            long before = seen;
            seen = samplesTaken();
            if (now - start >= millis * 1_000_000 && seen - first >= samples && seen > before) {
                break;
            }
        }
        return System.nanoTime() - start;
    }

    private static long samplesTaken() {
        String run = System.getProperty("prf.run.2.file");
        try (RandomAccessFile trace = new RandomAccessFile(run.substring(run.indexOf('/')), "r")) {
            trace.seek(SAMPLES_OFFSET);
            return Long.reverseBytes(trace.readLong());
        } catch (IOException unexpected) {
            throw new UncheckedIOException(unexpected);
        }
    }

    private static void shares(long millis) {
        System.out.println(lasting(millis, ENOUGH_SAMPLES, Sampled::share));
    }

    private static void share() {
        for (int i = 0; i < 100; i++) {
            sum = Mixed.share(Mixed.share(sum), i);
        }
    }

    private static void rest() {
        LockSupport.parkNanos(LOOK_NANOS);
    }

    private static Thread start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.start();
        return thread;
    }

    /** Sleeps until it is interrupted. */
    private static Object sleep() throws InterruptedException {
        Mixed.sleep(Integer.MAX_VALUE);
        return null;
    }

    private static void states() throws IOException {
        Work.leaf(0); // The trace is to be there, and no thread is to wait for start-up.
        Object lock = new Object();
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            synchronized (lock) {
                start(() -> {
                    Mixed.block(lock);
                    return null;
                });
                start(() -> {
                    Mixed.accept(socket);
                    return null;
                });
                Thread sleeper = start(Sampled::sleep);
                lasting(600, ENOUGH_SAMPLES, Sampled::rest);
                sleeper.interrupt();
            }
        }
    }

    /** One thread works among 300 that sleep. */
    private static void crowd() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            threads.add(start(Sampled::sleep));
        }
        Work.outer(() -> shares(1000));
        for (Thread thread : threads) {
            thread.interrupt();
            thread.join();
        }
    }

    /** Sixteen threads for each core compute. */
    private static void busyCrowd(boolean overridesHashCode) {
        Work.leaf(0); // The trace is to be there.
        Runnable work = () -> {
            while (!isOver) {
                Work.spin(100_000_000);
            }
        };
        for (int i = 16 * Runtime.getRuntime().availableProcessors(); i > 0; i--) {
            Thread thread = !overridesHashCode ? new Thread(work) : new Thread(work) {
                @Override
                public int hashCode() {
                    if (Thread.currentThread().getName().startsWith("prf-")) {
                        System.out.println("asked");
                    }
                    return 1;
                }

                @Override
                public boolean equals(Object other) {
                    return this == other;
                }
            };
            thread.start();
        }
        lasting(500, overridesHashCode ? 5 : 2 * ENOUGH_SAMPLES, Sampled::rest);
        isOver = true;
    }

    private static void overridden() throws InterruptedException {
        Thread thread = new Thread(() -> Work.spin(300_000_000)) {
            @Override
            public StackTraceElement[] getStackTrace() {
                System.out.println("asked");
                return super.getStackTrace();
            }
        };
        thread.start();
        thread.join();
    }

    /**
     * Prints the nanoseconds that its later collections took. The first ones have the sampler load its
     * means.
     */
    private static void pauses() {
        List<Object> live = new ArrayList<>();
        for (int i = 0; i < 2_000_000; i++) {
            live.add(new Object[] {live});
        }
        Work.inner(() -> {
            for (long paused = 0; paused < 250_000_000;) {
                paused += collect(System::gc);
            }
        });
        Work.outer(() -> {
            long paused = 0;
            for (int i = 0; i < 4; i++) {
                paused += collect(Mixed::collect);
            }
            System.out.println(live.isEmpty() ? 0 : paused);
        });
    }

    /** Gives how long it took, once the sampler has seen it. */
    private static long collect(Runnable collection) {
        long start = System.nanoTime();
        collection.run();
        long took = System.nanoTime() - start;
        lasting(0, 2, () -> Work.spin(LOOK_NANOS));
        return took;
    }
}
