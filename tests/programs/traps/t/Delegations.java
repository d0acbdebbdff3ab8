package t;

/** Constructors that end with super() or this(), and one that sets its outer instance first. */
public final class Delegations implements Runnable {
    static class Parent {
        Parent(boolean fails) {
            if (fails) {
                throw new IllegalArgumentException();
            }
        }
    }

    final class Inner extends Parent {
        Inner(boolean fails) {
            super(fails);
        }

        Inner(int round) {
            this(round % 2 == 1);
        }

        Object outer() {
            return Delegations.this;
        }
    }

    static void after() {}

    @Override
    public void run() {
        for (int round = 0; round < 4; round++) {
            try {
                System.out.println(new Inner(round).outer() == this);
            } catch (IllegalArgumentException e) {
                e.printStackTrace(System.out);
            }
            after();
        }
    }
}
