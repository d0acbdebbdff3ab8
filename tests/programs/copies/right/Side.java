package right;

public final class Side {
    private Side() {}

    public static void call(Runnable body) {
        body.run();
    }
}
