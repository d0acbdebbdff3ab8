package t;

/** A comment names each line that the test expects in an event. */
public final class Exits implements Runnable {
    static long pick(int which) {
        if (which == 0) {
            return 10; // first
        }
        return 20; // second
    }

    static void thrower() {
        throw new IllegalStateException("from the bottom");
    }

    static void passes() {
        thrower();
    }

    static double catches() {
        try {
            passes();
            return 1;
        } catch (IllegalStateException e) {
            e.printStackTrace(System.out);
            return 2; // caught
        }
    }

    static void replaces() {
        try {
            thrower();
        } finally {
            System.out.println(1 / pick(0) / (pick(1) - 20));
        }
    }

    @Override
    public void run() {
        System.out.println(catches());
        try {
            replaces();
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
    } // done
}
