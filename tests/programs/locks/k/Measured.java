package k;

import java.util.Arrays;
import java.util.List;

/**
 * Runs the scenarios that the profiler can see. Its arguments say what has probes: "classes", "jdk" or both.
 */
public final class Measured {
    static boolean hasProbes;

    private Measured() {}

    public static void main(String[] arguments) throws Exception {
        List<String> probed = Arrays.asList(arguments);
        hasProbes = probed.contains("classes");
        Explicit.run();
        if (hasProbes) {
            Monitors.run();
        }
        if (probed.contains("jdk")) {
            Inside.run();
        }
        Ledger.print();
    }
}
