package h;

import java.io.Serializable;

public class Tasks {
    static final Object INITIALIZED = new Object();

    interface Task {
        void work();

        default String describe() {
            return "task";
        }

        static Task make() {
            return () -> {};
        }
    }

    interface WithDefault extends Task {
        @Override
        default void work() {}
    }

    static class Supplier {
        public void work() {}
    }

    static class Supplied extends Supplier implements Task {}

    static class Unrelated {
        public void work() {}
    }

    interface Typed<T> {
        void take(T value);
    }

    interface OfText extends Typed<String> {
        @Override
        void take(String value);
    }

    static void referenced() {}

    static Object[] all() {
        return new Object[] {
            (Task)() -> {}, (OfText)text -> {}, (Task & Serializable)() -> {}, (Task)Tasks::referenced};
    }
}
