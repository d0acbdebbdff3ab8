import app.Recursion;
import app.Work;

/** Overflows the stack again and again, from different depths, while the JVM compiles the probes. */
public final class Overflows {
    private Overflows() {}

    public static void main(String[] arguments) throws InterruptedException {
        Thread thread = new Thread(
            null, () -> Work.outer(() -> rounds(Integer.parseInt(arguments[0]))), "deep", 256 << 10);
        thread.start();
        thread.join();
        System.out.println(Recursion.began + " " + Recursion.returned + " " + Recursion.received + " " +
                           Recursion.thrown + " " + Recursion.caught);
    }

    private static void rounds(int count) {
        for (int round = 0; round < count; round++) {
            from(round);
            Work.leaf(round);
        }
    }

    private static void from(int depth) {
        if (depth > 0) {
            from(depth - 1);
            return;
        }
        Recursion.returning();
        Recursion.received++;
        try {
            Recursion.throwing();
        } catch (IllegalStateException own) {
            Recursion.caught++;
        }
    }
}
