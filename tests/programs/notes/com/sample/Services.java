package com.sample;

public interface Services {
    interface Subinterface extends Service {}

    class Direct implements Service {
        @Override
        public void serve() {}

        public void unrelated() {}
    }

    class Subclass extends Direct {
        @Override
        public void serve() {}
    }

    class ViaSubinterface implements Subinterface {
        @Override
        public void serve() {}
    }

    abstract class Partial implements Service {
        @Override
        public abstract void serve();
    }

    class Base {
        public void inherited() {}
    }

    class Heir extends Base {}
}
