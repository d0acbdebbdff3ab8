package h;

public interface Shapes {
    class Base {
        private void hidden() {}

        public static void shared() {}

        void local() {}
    }

    class Opener extends Base {
        public void hidden() {}

        public static void shared() {}

        @Override
        public void local() {}
    }

    class Finalized {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {}
    }
}
