package hx.other;

import h.Shapes;

public interface Strangers {
    class Namesake extends Shapes.Base {
        public void local() {}
    }

    class ThroughOpener extends Shapes.Opener {
        @Override
        public void local() {}
    }
}
