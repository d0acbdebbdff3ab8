import app.OfTraced;
import app.OfUntraced;
import app.Work;
import java.util.ArrayList;

/** Constructors whose super() throws, or calls back, in a loop. */
public final class Constructions {
    private static final class CallsBack extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        @Override
        public Object[] toArray() {
            Work.mix(0);
            return new Object[0];
        }
    }

    private Constructions() {}

    public static void main(String[] arguments) {
        Runnable loop = () -> loop(Integer.parseInt(arguments[1]));
        if (arguments[0].equals("nested")) {
            Work.outer(loop);
        } else {
            loop.run();
        }
    }

    private static void loop(int rounds) {
        for (int i = 0; i < rounds; i++) {
            fails(() -> new OfUntraced(-1));
            fails(() -> new OfUntraced(-1));
            Work.leaf(i);
            fails(() -> new OfTraced(true));
            new OfTraced(false);
            new OfUntraced(new CallsBack());
        }
        fails(() -> new OfUntraced(-1));
        Work.spin(100_000_000);
        fails(() -> new OfUntraced(-1));
    }

    private static void fails(Runnable construction) {
        try {
            construction.run();
        } catch (IllegalArgumentException expected) {
            return;
        }
        throw new AssertionError();
    }
}
