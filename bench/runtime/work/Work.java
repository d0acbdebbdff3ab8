package work;

/** The methods under measurement. They are alike, and differ only in who traces them. */
public final class Work {
    private Work() {}

    public static int untraced(int value) {
        return value * 31 + 7;
    }

    public static int traced(int value) {
        return value * 31 + 7;
    }

    public static int ofWideRule(int value) {
        return value * 31 + 7;
    }

    public static int underLevel(int value) {
        return value * 31 + 7;
    }

    public static int flightRecorded(int value) {
        return value * 31 + 7;
    }
}
