package driver;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;

/** Repeats a workload. Every line that it prints begins with a round's checksum. */
final class Rounds {
    private Rounds() {}

    /** The count is a number, or "-" for a round for each line of standard input. */
    static void run(Workload workload, String count) throws Exception {
        if (count.equals("-")) {
            serve(workload);
            return;
        }
        for (int left = Integer.parseInt(count); left > 0; left--) {
            System.out.println(workload.round());
        }
    }

    /** Adds the round's nanoseconds, and the milliseconds that the JIT has worked since the start. */
    private static void serve(Workload workload) throws Exception {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            long start = System.nanoTime();
            long checksum = line.equals("gentle") ? workload.gentleRound() : workload.round();
            long elapsed = System.nanoTime() - start;
            System.out.println(checksum + " " + elapsed + " " + jit.getTotalCompilationTime());
        }
    }
}
