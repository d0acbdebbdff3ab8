import app.Mixed;
import app.Work;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Scenes for the sampler. Usage: Sampled SCENE */
public final class Sampled {
    private Sampled() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
        case "overloads":
            Work.outer(() -> shares(1500));
            break;
        case "outermost":
            shares(1500);
            break;
        case "outermost-later":
            Work.outer(() -> shares(600));
            Thread.sleep(Integer.parseInt(arguments[1]));
            shares(1500);
            break;
        case "outermost-sleeps":
            for (int i = 0; i < 3_000_000; i++) {
                Work.inner(() -> {});
            }
            Work.inner(() -> LockSupport.parkNanos(1_500_000_000));
            break;
        case "virtual-outermost":
            startVirtual(() -> shares(1500)).join();
            break;
        case "states":
            states();
            break;
        case "virtual":
            startVirtual(() -> Work.outer(() -> shares(700))).join();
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

    private static void shares(long millis) {
        long sum = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < millis * 1_000_000;) {
            for (int i = 0; i < 100; i++) {
                sum = Mixed.share(Mixed.share(sum), i);
            }
        }
    }

    private static Thread start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.start();
        return thread;
    }

    private static Object sleep(long millis) throws InterruptedException {
        Mixed.sleep(millis);
        return null;
    }

    private static void states() throws Exception {
        Object lock = new Object();
        Thread blocked;
        synchronized (lock) {
            blocked = start(() -> {
                Mixed.block(lock);
                return null;
            });
            start(() -> sleep(600));
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                socket.setSoTimeout(600);
                Mixed.accept(socket);
            } catch (SocketTimeoutException expected) {
                // Nobody connects.
            }
        }
        blocked.join();
    }

    /** One thread works among 300 that sleep. */
    private static void crowd() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            threads.add(start(() -> sleep(1500)));
        }
        Work.outer(() -> shares(1500));
        for (Thread thread : threads) {
            thread.join();
        }
    }

    /** Sixteen threads for each core compute. */
    private static void busyCrowd(boolean overridesHashCode) throws InterruptedException {
        Runnable work = () -> Work.spin(1_500_000_000);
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

    /** Prints the nanoseconds that its collections took. */
    private static void pauses() {
        List<Object> live = new ArrayList<>();
        for (int i = 0; i < 2_000_000; i++) {
            live.add(new Object[] {live});
        }
        Work.outer(() -> {
            long paused = 0;
            for (int i = 0; i < 6; i++) {
                Work.spin(150_000_000);
                long start = System.nanoTime();
                Mixed.collect();
                paused += System.nanoTime() - start;
            }
            Work.spin(100_000_000);
            System.out.println(live.isEmpty() ? 0 : paused);
        });
    }
}
