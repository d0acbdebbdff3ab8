import app.OfTraced;
import app.OfUntraced;
import app.Work;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Makes a seeded tree of calls, and prints "PATH CALLS ERRORS" for each path that it took. */
public final class RandomCalls {
    private final Map<String, long[]> paths = new TreeMap<>();
    private final Random random;
    private int left;

    private RandomCalls(long seed, int steps) {
        random = new Random(seed);
        left = steps;
    }

    public static void main(String[] arguments) {
        RandomCalls calls = new RandomCalls(Long.parseLong(arguments[0]), Integer.parseInt(arguments[1]));
        calls.count("outer", false);
        Work.outer(() -> {
            while (calls.left > 0) {
                calls.step("outer", 1);
            }
        });
        calls.paths.forEach((path, counts) -> System.out.println(path + " " + counts[0] + " " + counts[1]));
    }

    private void step(String path, int depth) {
        left--;
        int choice = random.nextInt(depth < 7 ? 20 : 10);
        boolean fails = random.nextInt(50) == 0;
        try {
            if (choice < 7) {
                count(path + "/leaf", false);
                Work.leaf(choice);
            } else if (choice == 7) {
                count(path + "/spin", false);
                Work.spin(fails ? 30_000 : 0);
            } else if (choice == 8) {
                count(path + "/OfTraced", fails);
                count(path + "/OfTraced/Base", fails);
                new OfTraced(fails);
            } else if (choice == 9) {
                count(path + "/OfUntraced", fails);
                new OfUntraced(fails ? -1 : 0);
            } else if (choice < 15) {
                Work.outer(() -> body(path + "/outer", depth + 1, fails));
            } else {
                Work.inner(() -> body(path + "/inner", depth + 1, fails));
            }
        } catch (IllegalArgumentException planned) {
            // It was counted before it was thrown.
        }
    }

    private void body(String path, int depth, boolean fails) {
        count(path, fails);
        for (int steps = random.nextInt(4); steps > 0; steps--) {
            step(path, depth);
        }
        if (fails) {
            throw new IllegalArgumentException();
        }
    }

    private void count(String path, boolean fails) {
        long[] counts = paths.computeIfAbsent(path, unknown -> new long[2]);
        counts[0]++;
        counts[1] += fails ? 1 : 0;
    }
}
