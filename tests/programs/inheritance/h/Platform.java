package h;

import java.util.AbstractList;

public final class Platform {
    static final class Worker extends Thread {
        @Override
        public void run() {}
    }

    static final class Listing extends AbstractList<String> {
        @Override
        public String get(int index) {
            return "";
        }

        @Override
        public int size() {
            return 0;
        }
    }

    private Platform() {}

    static Runnable task() {
        return () -> {};
    }
}
