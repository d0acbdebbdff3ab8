package prfruntime.file;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * How large a new run may grow, given the quota and the disk. One that does not fit whole gets half of
 * what is left, so that some later runs still find room, and the sum never passes the limit.
 */
final class Quota {
    /** What a run's folder takes on a usual disk. */
    private static final int FOLDER_BYTES = 4096;
    private static final long MOST_KEPT_FREE = 1L << 30;
    /** Holds the sum of the older runs, so that a start need not look at thousands of them. */
    private static final String SUM_FILE = ".prf-usage";
    private static final int MOST_UNSUMMED_RUNS = 256;
    /** A sum that would limit the run is trusted for so long. */
    private static final long SUM_LIFE_MILLIS = 60_000;
    /** Bounds for names. Hidden files sort before the first. */
    private static final String FIRST = "0";
    private static final String LAST = "\uffff";

    /** 0 if there is no room for a run. */
    final int size;
    /** Which limit is the nearer, in words. */
    final String shortage;

    private final File parent;
    private String[] names;

    Quota(File parent, RunSettings settings, String now) {
        this.parent = parent;
        long needed = settings.size + FOLDER_BYTES;
        boolean isLimited = settings.quota != RunSettings.NO_QUOTA;
        long held = isLimited ? held(settings.quota - needed, now) : 0;
        long onDisk = isLimited ? roomOnDisk() : Long.MAX_VALUE;
        long left = Math.min(settings.quota - held, onDisk);
        size = left >= needed                          ? settings.size
               : left / 2 >= RunSettings.SMALLEST_SIZE ? (int)(left / 2) & -4096
                                                       : 0;
        shortage = left == onDisk
                       ? "the disk of " + parent + " is nearly full; make room, or set prf.quota=off"
                       : "the runs in " + parent + " hold " + RunSettings.describe(held) + " of " +
                             RunSettings.describe(settings.quota) + "; remove some, or raise prf.quota";
    }

    /** A twentieth of the disk stays free, but no more than a GiB. */
    private long roomOnDisk() {
        try {
            long total = parent.getTotalSpace();
            return total == 0 ? Long.MAX_VALUE
                              : parent.getUsableSpace() - Math.min(total / 20, MOST_KEPT_FREE);
        } catch (SecurityException denied) {
            return Long.MAX_VALUE; // A policy that allows the files need not allow this.
        }
    }

    /** The bytes in the folder's runs. More than {@code harmless} would limit the new one. */
    private long held(long harmless, String now) {
        names = parent.list();
        if (names == null) {
            return 0;
        }
        File sum = new File(parent, SUM_FILE);
        long held = names.length > MOST_UNSUMMED_RUNS ? heldBySum(sum, now) : -1;
        if (held >= 0 && (held <= harmless ||
                          Math.abs(System.currentTimeMillis() - sum.lastModified()) < SUM_LIFE_MILLIS)) {
            return held;
        }
        long older = measure(FIRST, now);
        int count = count(FIRST, now);
        if (count > MOST_UNSUMMED_RUNS && older > 0) {
            saveSum(sum, now, count, older);
        }
        return older + measure(now, LAST);
    }

    /** -1 if there is no sum, if runs that it covers have come or gone, or if too many have followed. */
    private long heldBySum(File sum, String now) {
        if (!sum.isFile()) {
            return -1;
        }
        try (RandomAccessFile file = new RandomAccessFile(sum, "r")) {
            String until = file.readUTF();
            boolean holds = file.readInt() == count(FIRST, until) && count(until, now) <= MOST_UNSUMMED_RUNS;
            return holds ? file.readLong() + measure(until, LAST) : -1;
        } catch (IOException unreadable) {
            return -1;
        }
    }

    /** It is private, because it lacks the runs that this user cannot see into. */
    private void saveSum(File sum, String until, int count, long bytes) {
        File draft = new File(parent, SUM_FILE + "-" + System.nanoTime());
        try {
            if (draft.createNewFile()) {
                RunFolder.keepPrivate(draft);
                try (RandomAccessFile file = new RandomAccessFile(draft, "rw")) {
                    file.writeUTF(until);
                    file.writeInt(count);
                    file.writeLong(bytes);
                    draft.renameTo(sum);
                } finally {
                    draft.delete();
                }
            }
        } catch (IOException | SecurityException unwritable) {
            // The next start measures every run again.
        }
    }

    private static boolean isWithin(String name, String from, String until) {
        return name.compareTo(from) >= 0 && name.compareTo(until) < 0;
    }

    private int count(String from, String until) {
        int count = 0;
        for (String name : names) {
            count += isWithin(name, from, until) ? 1 : 0;
        }
        return count;
    }

    private long measure(String from, String until) {
        long bytes = 0;
        for (String name : names) {
            long length = isWithin(name, from, until)
                              ? new File(new File(parent, name), RunFolder.FILE_NAME).length()
                              : 0;
            bytes += length == 0 ? 0 : length + FOLDER_BYTES;
        }
        return bytes;
    }
}
