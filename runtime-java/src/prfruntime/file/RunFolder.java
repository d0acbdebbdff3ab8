package prfruntime.file;

import java.io.File;
import java.io.IOException;
import prfruntime.util.Warning;

/** Makes a run's own folder, such as {@code prf-trace/20260131T094500Z-4711}, with its trace file. */
public final class RunFolder {
    static final String FILE_NAME = "trace.prf";

    private RunFolder() {}

    static TraceFile create(RunSettings settings, long processId) throws IOException {
        File parent = new File(settings.folder).getAbsoluteFile();
        parent.mkdirs();
        String now = timestamp(System.currentTimeMillis() / 1000);
        Quota quota = new Quota(parent, settings, now);
        if (quota.size == 0) {
            throw new IOException(quota.shortage);
        }
        String name = now + "-" + processId;
        File folder = new File(parent, name);
        for (int attempt = 2; !folder.mkdir(); attempt++) {
            if (!folder.exists()) {
                throw new IOException("cannot create a folder in " + parent);
            }
            folder = new File(parent, name + "-" + attempt);
        }
        File file = new File(folder, FILE_NAME);
        try {
            keepPrivate(folder);
            file.createNewFile();
            keepPrivate(file);
            TraceFile trace =
                TraceFile.create(file.getPath(), settings.control, quota.size, processId, programName());
            if (quota.size < settings.size) {
                Warning.print("this run stays within " + RunSettings.describe(quota.size) + ": " +
                              quota.shortage);
            }
            return trace;
        } catch (IOException failure) {
            file.delete();
            folder.delete();
            throw new IOException("cannot write " + file + ": " + failure.getMessage());
        }
    }

    static void keepPrivate(File file) {
        file.setReadable(false, false);
        file.setWritable(false, false);
        file.setExecutable(false, false);
        file.setReadable(true);
        file.setWritable(true);
        file.setExecutable(file.isDirectory());
    }

    /** UTC, by hand: the JDK's date classes are slow to load, and fix the default time zone. */
    static String timestamp(long seconds) {
        long day = seconds / 86_400;
        int year = 1970;
        int month = 1;
        for (int days; day >= (days = daysIn(year, month)); day -= days) {
            year += month / 12;
            month = month % 12 + 1;
        }
        long clock = seconds / 3600 % 24 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60;
        return (year * 10_000 + month * 100 + day + 1) + "T" + Long.toString(1_000_000 + clock).substring(1) +
            "Z";
    }

    private static int daysIn(int year, int month) {
        boolean leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        return month == 2 ? (leap ? 29 : 28) : 30 + (month + month / 8) % 2;
    }

    /** The main class or JAR. Its arguments may hold secrets. */
    private static String programName() {
        String command = System.getProperty("sun.java.command", "java") + " ";
        return new File(command.substring(0, command.indexOf(' '))).getName();
    }

    /** 0 if unknown. ProcessHandle is the second choice: Java 8 lacks it, and it is slow to load. */
    public static long processId() {
        try {
            return Long.parseLong(new File("/proc/self").getCanonicalFile().getName());
        } catch (IOException | RuntimeException notLinux) {
            try {
                Class<?> handle = Class.forName("java.lang.ProcessHandle");
                return (Long)handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null));
            } catch (ReflectiveOperationException | RuntimeException unknown) {
                return 0;
            }
        }
    }
}
