package views;

import views.store.Store;

/** The traced methods. Those that take time are measured from inside and from outside. */
final class Work {
    private Work() {}

    static void request(int number) {
        Watch inside = new Watch();
        try {
            Watch outside = new Watch();
            Store.fetch(number == 7 ? 100 : 6);
            outside.stop("fetch-outside");
            outside = new Watch();
            Store.nap();
            outside.stop("nap-outside");
            outside = new Watch();
            compute();
            outside.stop("compute-outside");
            outside = new Watch();
            descend(4);
            outside.stop("descend-outside");
            for (int i = 0; i < 20; i++) {
                line();
            }
            guard(number);
        } finally {
            inside.stop("request-inside");
        }
    }

    static void compute() {
        Watch inside = new Watch();
        Watch.burn(5_000_000);
        line();
        inside.stop("compute-inside");
    }

    static void descend(int levels) {
        Watch inside = new Watch();
        if (levels == 0) {
            Watch.burn(3_000_000);
        } else {
            descend(levels - 1);
        }
        inside.stop(levels == 4 ? "descend-inside" : "recursion");
    }

    static void line() {}

    static void guard(int number) {
        try {
            relay(number);
        } catch (IllegalStateException expected) {
            return;
        }
    }

    static void relay(int number) {
        check(number);
    }

    static void check(int number) {
        if (number % 3 == 0) {
            throw new IllegalStateException();
        }
        if (number % 5 == 0) {
            throw new UnsupportedOperationException();
        }
    }

    static void vary(long nanoseconds) {
        Watch inside = new Watch();
        Watch.burn(nanoseconds);
        inside.stop("vary-inside");
    }

    static void repeat(int times) {
        for (int i = 0; i < times; i++) {
            line();
        }
    }

    static void pause(long milliseconds, int lines) {
        repeat(lines);
        Store.fetch(milliseconds);
    }

    static void dive(int levels) {
        if (levels > 0) {
            dive(levels - 1);
        }
    }

    /** With right(), a different path for every call. */
    static void left(int levels) {
        if (levels > 1) {
            left(levels - 1);
            right(levels - 1);
        }
    }

    static void right(int levels) {
        if (levels > 1) {
            right(levels - 1);
            left(levels - 1);
        }
    }

    static void leave() {
        halt();
    }

    static void halt() {
        Watch.sleep(5);
        line();
        Runtime.getRuntime().halt(0);
    }
}
