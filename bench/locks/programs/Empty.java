/** For the cost of starting a JVM. */
public final class Empty {
    private Empty() {}

    public static void main(String[] arguments) {}
}
