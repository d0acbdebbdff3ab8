package pXXX;

/** The benchmark makes a JAR of it under each of many package names. */
public final class Tiny {
    private Tiny() {}

    public static void run() {}
}
