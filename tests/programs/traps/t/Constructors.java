package t;

public final class Constructors implements Runnable {
    enum Stage { NOWHERE, ARGUMENT, PARENT, BODY }

    static class Parent {
        Parent(Stage stage) {
            failAt(stage, Stage.PARENT);
        }
    }

    static final class Child extends Parent {
        Child(Stage stage) {
            super(failAt(stage, Stage.ARGUMENT));
            failAt(stage, Stage.BODY);
        }
    }

    static final class Broken { static final Stage STAGE = failAt(Stage.BODY, Stage.BODY); }

    static Stage failAt(Stage stage, Stage here) {
        if (stage == here) {
            throw new IllegalArgumentException(stage.name());
        }
        return stage;
    }

    static void after() {}

    @Override
    public void run() {
        for (Stage stage : Stage.values()) {
            try {
                System.out.println(new Child(stage).getClass());
            } catch (IllegalArgumentException e) {
                e.printStackTrace(System.out);
            }
            after();
        }
        try {
            System.out.println(Broken.STAGE);
        } catch (ExceptionInInitializerError e) {
            e.printStackTrace(System.out);
        }
    }
}
