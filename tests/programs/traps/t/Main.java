package t;

/** Runs the scenario that its argument names. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        ((Runnable)Class.forName("t." + arguments[0]).getConstructor().newInstance()).run();
    }
}
