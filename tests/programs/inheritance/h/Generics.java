package h;

public final class Generics {
    static class Box<T> {
        public void put(T value) {}

        public Object get() {
            return null;
        }
    }

    static class TextBox extends Box<String> {
        @Override
        public void put(String value) {}

        public void put(Integer unrelatedOverload) {}

        @Override
        public String get() {
            return "";
        }
    }

    static class Deeper extends TextBox {
        @Override
        public void put(String value) {}
    }

    interface Sink<T> {
        void accept(T value);
    }

    static class Plain {
        public void accept(Integer value) {}
    }

    /** Has only a bridge to a body that it inherits. */
    static class Joined extends Plain implements Sink<Integer> {}

    /** Reached through accessors when compiled for Java 8. */
    private static final class Secret {
        private Secret() {}

        private void tell() {}
    }

    private Generics() {}

    public static void main(String[] arguments) {
        Box<String> box = new TextBox();
        box.put("text");
        box.get();
        new Secret().tell();
    }
}
