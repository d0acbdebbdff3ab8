import app.Work;
import java.io.File;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Fires the JVM's first probe in an awkward place, and prints what the application can see afterwards. */
public final class FirstProbe {
    private static int calls;

    private FirstProbe() {}

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
        case "full-stack":
            Class.forName("app.Work");
            overflow();
            call();
            File file = new File("own");
            try (FileChannel channel = FileChannel.open(file.toPath(), StandardOpenOption.CREATE,
                                                        StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                channel.map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte)1);
            }
            System.out.println(calls);
            break;
        case "smallest-stack":
            Thread small = new Thread(null, FirstProbe::callOften, "small", 1);
            small.start();
            small.join();
            break;
        case "hook":
            Runtime.getRuntime().addShutdownHook(new Thread(FirstProbe::callOften));
            break;
        case "interrupted-meanwhile":
            Thread main = Thread.currentThread();
            AtomicBoolean hasReturned = new AtomicBoolean();
            Thread interrupter = new Thread(() -> {
                while (main.getState() != Thread.State.TIMED_WAITING && !hasReturned.get()) {
                    Thread.yield();
                }
                main.interrupt();
            });
            interrupter.start();
            callOften();
            hasReturned.set(true);
            while (interrupter.isAlive()) {
                Thread.yield();
            }
            System.out.println(Thread.interrupted());
            break;
        case "interrupted":
            Thread.currentThread().interrupt();
            callOften();
            System.out.println(Thread.interrupted());
            break;
        case "permit":
            LockSupport.unpark(Thread.currentThread());
            callOften();
            LockSupport.park();
            break;
        case "inheritable":
            new InheritableThreadLocal<String>() {
                @Override
                protected String childValue(String value) {
                    throw new IllegalStateException("not inheritable");
                }
            }.set("value");
            callOften();
            break;
        case "inheritable-once":
            new InheritableThreadLocal<String>() {
                private int children;

                @Override
                protected String childValue(String value) {
                    if (children++ > 0) {
                        throw new IllegalStateException("not inheritable");
                    }
                    return value;
                }
            }.set("value");
            for (int i = 0; i < 2_000_000; i++) {
                Work.leaf(i);
            }
            break;
        case "threads":
            int before = Thread.activeCount();
            callOften();
            while (Thread.activeCount() > before) {
                Thread.sleep(1);
            }
            System.out.println(new Thread().getName());
            break;
        default:
            callOften();
        }
    }

    private static void overflow() {
        try {
            overflow();
        } catch (StackOverflowError full) {
            call();
        }
    }

    private static void call() {
        Work.leaf(0);
        calls++;
    }

    /** Enough to make the file grow. */
    private static void callOften() {
        for (int i = 1; i <= 10_000; i++) {
            Work.branch(i);
        }
        System.out.println("called");
    }
}
