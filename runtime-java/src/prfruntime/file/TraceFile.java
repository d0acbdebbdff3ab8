package prfruntime.file;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32;
import prfruntime.util.OutOfLine;
import prfruntime.util.Warning;

/**
 * A run's memory-mapped file and its header; see docs/trace-format.md.
 *
 * <p>The whole of {@code prf.size} is mapped once, at start-up, and the file is then cut back. It grows by
 * plain writes, so a probe never touches a channel (which an interrupt would close), and a full disk is an
 * exception rather than a fault on a mapped page.
 */
public final class TraceFile {
    /** Guards the header and the blocks. It is interned, so every runtime in the JVM has the same object. */
    public static final String LOCK = "prf.run.2.lock";

    static final int HEADER_SIZE = 512;

    // The header's words. Those that change often stay out of the control word's cache line.
    private static final int MAGIC = 0;
    private static final int VERSION = 1;
    public static final int CONTROL = 2;
    public static final int SALT = 3;
    private static final int START_MILLIS = 4;
    private static final int START_NANOS = 5;
    public static final int PROCESS_ID = 6;
    public static final int SAMPLE_INTERVAL = 7;
    public static final int CALL_COST = 8;
    public static final int INNER_CALL_COST = 9;
    public static final int CPU_COST = 10;
    public static final int APPLIED_CONTROL = 11;
    public static final int WATCHERS = 12;
    public static final int SAMPLES = 13;
    public static final int SAMPLING_TIME = 14;
    public static final int PAUSED_TIME = 15;
    static final int LENGTH = 16;
    public static final int DROPPED_EVENTS = 17;
    public static final int DROPPED_UNTIL = 18;
    public static final int MISSED_CALLS = 19;
    public static final int RECORDERS = 20;
    static final int BLOCKS = 21;
    public static final int CAPACITY = 22;
    static final int CURSOR = 23;
    static final int HELD_BLOCKS = 24;
    static final int HELD_BYTES = 25;
    static final int TABLE_BYTES = 26;
    static final int PROMISED_BYTES = 27;
    static final int KEYS = 28;
    public static final int LANES = 29;
    static final int TRAVELLED = 30;
    static final int KEPT_CALLS = 31;
    private static final int PROGRAM_NAME_OFFSET = 256;

    private static final int FIRST_LENGTH = 64 << 10;
    private static final int LARGEST_STEP = 1 << 20;

    /** This runtime's file. */
    static TraceFile opened;

    public final String path;
    public final ByteBuffer bytes;
    public final LongBuffer words;
    private final RandomAccessFile file;
    /** BlockHound throws from java.io's writes on an event loop, but not from this one's. */
    private final OutputStream appender;
    private final ByteBuffer window;
    private final CRC32 crc = new CRC32();
    private final byte[] zeros = new byte[FIRST_LENGTH];
    /** Only held, for as long as this runtime lives: it tells readers that the run goes on. */
    private Object liveness;

    private TraceFile(String path, RandomAccessFile file, long capacity) throws IOException {
        this.path = path;
        this.file = file;
        long length = file.length();
        bytes =
            file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, capacity).order(ByteOrder.LITTLE_ENDIAN);
        words = bytes.asLongBuffer();
        window = bytes.duplicate();
        if (File.separatorChar == '/') { // Windows cannot shorten a mapped file.
            file.setLength(length);
        }
        appender = Files.newOutputStream(new File(path).toPath(), StandardOpenOption.APPEND);
        opened = this;
    }

    static TraceFile create(String path, long control, int capacity, long processId, String program)
        throws IOException {
        RandomAccessFile file = new RandomAccessFile(path, "rw");
        try {
            // This also initializes what the appender needs, which a probe on a full stack must not do.
            Files.write(new File(path).toPath(), new byte[FIRST_LENGTH]);
            TraceFile trace = new TraceFile(path, file, capacity);
            trace.writeHeader(control, capacity, processId, program);
            trace.announce();
            return trace;
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
    }

    /** Opens the file that another runtime in this JVM created. */
    static TraceFile join(String path) throws IOException {
        if (new File(path).length() < FIRST_LENGTH) {
            throw new IOException(path);
        }
        RandomAccessFile file = new RandomAccessFile(path, "rw");
        file.seek(CAPACITY * 8L);
        TraceFile trace = new TraceFile(path, file, Long.reverseBytes(file.readLong()));
        trace.announce();
        return trace;
    }

    private void writeHeader(long control, int capacity, long processId, String program) {
        long now = System.nanoTime();
        words.put(START_MILLIS, System.currentTimeMillis());
        words.put(START_NANOS, now);
        words.put(VERSION, 2);
        words.put(CONTROL, control);
        words.put(SALT, now * 0x9e3779b97f4a7c15L);
        words.put(PROCESS_ID, processId);
        words.put(LENGTH, FIRST_LENGTH);
        words.put(CAPACITY, capacity);
        words.put(CURSOR, HEADER_SIZE);
        words.put(KEYS, Key.FIRST_ID);
        putText(PROGRAM_NAME_OFFSET, program, HEADER_SIZE - PROGRAM_NAME_OFFSET - 1);
        words.put(MAGIC, 0x4543415254465250L); // "PRFTRACE"
    }

    /** Each recorder locks a file of its own, as closing a file drops all of the process's locks on it. */
    private void announce() {
        File sign = new File(new File(path).getParent(), "lock-" + add(RECORDERS, 1));
        try {
            RandomAccessFile opened = new RandomAccessFile(sign, "rw");
            RunFolder.keepPrivate(sign);
            liveness = opened.getChannel().tryLock();
        } catch (IOException noLocksHere) {
            // Readers will take the run for ended, and its open calls end with its last event.
        }
    }

    /** Adds to a header word and returns the sum. Needs the lock. */
    public long add(int word, long amount) {
        long sum = words.get(word) + amount;
        words.put(word, sum);
        return sum;
    }

    /** Lengthens the file, unless it has reached its capacity. Needs the lock. */
    boolean grow() {
        long length = words.get(LENGTH);
        long goal = Math.min(words.get(CAPACITY), length + Math.min(length, LARGEST_STEP));
        if (goal == length) {
            return false;
        }
        try {
            appendZeros(goal);
            words.put(LENGTH, goal);
            return true;
        } catch (IOException full) {
            words.put(CAPACITY, length);
            Warning.print("the trace stays at " + (length >> 10) + " KiB: cannot write " + path, full);
            return false;
        }
    }

    private void appendZeros(long goal) throws IOException {
        for (long at; (at = file.length()) < goal;) {
            int size = (int)Math.min(zeros.length, goal - at);
            try {
                appender.write(zeros, 0, size);
            } catch (ClosedChannelException interrupted) { // Before Java 11, an interrupt closes it.
                file.seek(at);
                file.write(zeros, 0, size);
            }
        }
    }

    /** The CRC-32 of a range. Needs the lock. */
    int checksum(int start, int end) {
        ((Buffer)window).limit(end).position(start);
        crc.reset();
        crc.update(window);
        return (int)crc.getValue();
    }

    /** Writes as much of the text as fits, in modified UTF-8, and returns the number of bytes. */
    @OutOfLine
    public int putText(int offset, String text, int room) {
        int size = 0;
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            int following = encodedSize(unit) - 1;
            if (size + following >= room) {
                break;
            }
            int lead = following == 0 ? 0 : following == 1 ? 0xc0 : 0xe0;
            bytes.put(offset + size++, (byte)(lead | unit >> 6 * following));
            while (following-- > 0) {
                bytes.put(offset + size++, (byte)(0x80 | unit >> 6 * following & 0x3f));
            }
        }
        return size;
    }

    public static int encodedSize(String text) {
        int size = 0;
        for (int i = 0; i < text.length(); i++) {
            size += encodedSize(text.charAt(i));
        }
        return size;
    }

    private static int encodedSize(char unit) {
        return unit != 0 && unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3;
    }
}
