package prfruntime.file;

import prfruntime.contract.ControlWord;
import prfruntime.util.Settings;

/** The settings with which a run begins. */
final class RunSettings {
    static final long SMALLEST_SIZE = 256 << 10;
    static final long NO_QUOTA = Long.MAX_VALUE;
    private static final long LARGEST_SIZE = 2L << 30;
    private static final long USUAL_QUOTA = 1L << 30;
    private static final int FULL_RUNS_IN_QUOTA = 8;
    private static final long LONGEST_THRESHOLD = 86_400_000_000_000L;

    final String folder = folder();
    final int size = size();
    final long quota = quota(size);
    final long control = level() | (Settings.isOn("prf.cpu") ? ControlWord.CPU : 0) | adaptive() |
                         threshold() << ControlWord.THRESHOLD_SHIFT;
    final long sampleInterval = sampleInterval();

    private static String folder() {
        String folder = System.getProperty("prf.dir", "prf-trace");
        if (folder.trim().isEmpty()) {
            Settings.reject("prf.dir", "a folder", "prf-trace");
            return "prf-trace";
        }
        return folder;
    }

    private static long level() {
        String[] names = {"A", "B", "C", "standard", "advanced", "maintenance", "off"};
        int found = Settings.indexOf(names, System.getProperty("prf.level", "A"));
        if (found < 0) {
            Settings.reject("prf.level", "off, A, B or C", "A");
            return 'A';
        }
        return names[found].equals("off") ? 0 : 'A' + found % 3;
    }

    private static int adaptive() {
        String[] names = {"auto", "false", "true", ""};
        int found = Settings.indexOf(names, System.getProperty("prf.adaptive", "auto"));
        if (found < 0) {
            Settings.reject("prf.adaptive", "auto, true or false", "auto");
        }
        return found <= 0 ? ControlWord.AUTO : found == 1 ? 0 : ControlWord.ADAPTIVE;
    }

    private static long sampleInterval() {
        String text = System.getProperty("prf.sample", "10ms").trim();
        if (text.equalsIgnoreCase("off")) {
            return 0;
        }
        long interval = nanos(text);
        if (interval < 1_000_000 || interval > 10_000_000_000L) {
            Settings.reject("prf.sample", "off or a time from 1ms to 10s", "10ms");
            return 10_000_000;
        }
        return interval;
    }

    /** In the largest unit that leaves two digits, rounded down. */
    static String describe(long bytes) {
        return bytes >= 10L << 30 ? (bytes >> 30) + " GiB"
        : bytes >= 10 << 20       ? (bytes >> 20) + " MiB"
                                  : (bytes >> 10) + " KiB";
    }

    private static long quota(int size) {
        long usual = Math.max(USUAL_QUOTA, (long)FULL_RUNS_IN_QUOTA * size);
        String text = System.getProperty("prf.quota");
        long quota = text == null                          ? usual
                     : text.trim().equalsIgnoreCase("off") ? NO_QUOTA
                                                           : Settings.bytes(text);
        if (quota < 1 << 20) {
            Settings.reject("prf.quota", "off or a size from 1m", describe(usual));
            return usual;
        }
        return quota;
    }

    private static int size() {
        long size = Settings.bytes(System.getProperty("prf.size", "128m"));
        if (size < SMALLEST_SIZE || size > LARGEST_SIZE) {
            Settings.reject("prf.size", "a size from 256k to 2g", "128m");
            size = 128 << 20;
        }
        // One mapping holds a little less than 2 GiB.
        return (int)Math.min(size, LARGEST_SIZE - (1 << 20)) & -4096;
    }

    private static long nanos(String text) {
        String[] units = {"ns", "us", "\u00b5s", "ms", "s", "min", "h"};
        long[] scales = {1, 1_000, 1_000, 1_000_000, 1_000_000_000, 60_000_000_000L, 3_600_000_000_000L};
        return Settings.quantity(text, units, scales);
    }

    private static long threshold() {
        String text = System.getProperty("prf.threshold", "0").trim();
        long threshold = text.equals("0") ? 0 : nanos(text);
        if (threshold < 0 || threshold > LONGEST_THRESHOLD) {
            Settings.reject("prf.threshold", "a time with its unit, such as 500us or 2ms, of a day at most",
                            "0");
            return 0;
        }
        return threshold;
    }
}
