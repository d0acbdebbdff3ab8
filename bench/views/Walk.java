/** Makes a chosen number of calls along random paths through eight methods. Usage: Walk CALLS DEPTH */
public final class Walk {
    private static long random = 6;

    private Walk() {}

    public static void main(String[] arguments) {
        int depth = Integer.parseInt(arguments[1]);
        for (long left = Long.parseLong(arguments[0]); left > 0; left -= depth) {
            descend(depth);
        }
    }

    private static int descend(int levels) {
        if (levels == 0) {
            return 0;
        }
        random = random * 6364136223846793005L + 1442695040888963407L;
        switch ((int)(random >>> 61)) {
        case 0:
            return Steps.a(levels);
        case 1:
            return Steps.b(levels);
        case 2:
            return Steps.c(levels);
        case 3:
            return Steps.d(levels);
        case 4:
            return Steps.e(levels);
        case 5:
            return Steps.f(levels);
        case 6:
            return Steps.g(levels);
        default:
            return Steps.h(levels);
        }
    }

    /** The traced class. */
    private static final class Steps {
        static int a(int levels) {
            return descend(levels - 1);
        }

        static int b(int levels) {
            return descend(levels - 1);
        }

        static int c(int levels) {
            return descend(levels - 1);
        }

        static int d(int levels) {
            return descend(levels - 1);
        }

        static int e(int levels) {
            return descend(levels - 1);
        }

        static int f(int levels) {
            return descend(levels - 1);
        }

        static int g(int levels) {
            return descend(levels - 1);
        }

        static int h(int levels) {
            return descend(levels - 1);
        }
    }
}
