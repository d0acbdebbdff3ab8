package prfruntime.call;

import static prfruntime.file.Mapping.BYTES;

import prfruntime.file.Blocks;
import prfruntime.file.TraceFile;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * The part of a lane that writes its stack's changes to event blocks; see docs/trace-format.md.
 *
 * <p>Whatever is written ends in two zero bytes, which the next record overwrites, so the block is sound at
 * every moment. Without a block, events are only counted as dropped.
 */
abstract class EventWriter extends Slots {
    static final int ENTER = 1;
    static final int EXIT = 2;
    static final int FAIL = 3;
    static final int THREAD = 4;
    static final int OPEN = 5;
    static final int CALLEES = 6;
    static final int CPU = 7;
    static final int ASIDE = 8;
    static final int RESUME = 9;
    static final int REQUEST = 10;
    private static final int OPEN_NAME = 11;

    static final int SHORT_KEY_BITS = 20;
    private static final int SHORT_SIZE = 6;
    private static final int LONG_SIZE = 24;
    /** The most that one event writes: three long records and the end mark. */
    private static final int LARGEST_GROUP = 3 * LONG_SIZE + 8;
    private static final int REQUEST_SIZE = 40;
    private static final int THREAD_SIZE = 18;
    private static final int OPEN_NAME_SIZE = 16;
    private static final int LONGEST_NAME = 200;
    private static final int USUAL_BLOCK = 32 << 10;
    private static final int LARGEST_BLOCK = 512 << 10;

    final Recorder recorder;
    final int id;
    final boolean virtual;

    /** Frame 0 stands for the untraced code below the outermost call. */
    Frame[] frames = new Frame[4];
    int depth;
    /**
     * A running sum, which each call that ends sets to its mark plus its duration. So what has been added
     * since a call's mark is the time in its finished callees.
     */
    long spent;

    int block;
    int position;
    /** A group of records may begin up to here. */
    private int limit = -1;
    /** The time of the last record that has one. */
    long time;
    private int events;
    private int blockNumber;
    private int blockSize = Blocks.GRANULE;
    /** Where the last CALLEES record ends. The next one replaces it, if nothing has followed. */
    private int calleesEnd = -1;
    long threadId;
    private int threadHash;
    /** The name that a reader gives to the next entry. */
    String threadName;
    /** No record of a rename ends after this point of the block. */
    private int renameEnd = -1;
    /** Where the rename that ends at {@link #renameEnd} begins, or 0. */
    private int renameStart;

    EventWriter(Recorder recorder, int id, boolean virtual) {
        this.recorder = recorder;
        this.id = id;
        this.virtual = virtual;
        time = System.nanoTime();
    }

    /** Reads the clock, and keeps it from running backwards. */
    final long now() {
        long now = System.nanoTime();
        return now - time < 0 ? time : now;
    }

    /** Gives the time in the finished callees of the call at that depth. */
    final long callees(int at) {
        return (at == depth ? spent : frames[at + 1].mark) - frames[at].mark;
    }

    final boolean hasRoom() {
        return position <= limit;
    }

    private boolean fitsShortEntry(int key, long now) {
        return ((now - time) >>> 26 | key >>> SHORT_KEY_BITS) == 0;
    }

    private boolean fitsShortExit(long now) {
        return (now - time) >>> 30 == 0;
    }

    final void writeShortEntry(int key, long now) {
        writeShort(1 | key << 2 | (now - time) << 22, now);
    }

    final void writeShortExit(int line, long now) {
        writeShort(2 | line << 2 | (now - time) << 18, now);
    }

    private void writeShort(long record, long now) {
        BYTES.putLong(position, record);
        position += SHORT_SIZE;
        time = now;
        events++;
    }

    /** This and the other methods that write a record must come after {@link #makeRoom}. */
    final void writeEntry(int key, long now) {
        if (block != 0 && fitsShortEntry(key, now)) {
            writeShortEntry(key, now);
        } else {
            writeEvent(ENTER, key, now, 0);
        }
    }

    final void writeExit(int line, long now) {
        if (block != 0 && fitsShortExit(now)) {
            writeShortExit(line, now);
        } else {
            writeEvent(EXIT, line, now, 0);
        }
    }

    final void writeEvent(int kind, int small, long now, long large) {
        if (block == 0) {
            recorder.dropEvent(now);
        } else {
            write(kind, small, now, large);
            events++;
        }
        time = now;
    }

    /** A record with a zero at its end is written without it. */
    final void write(int kind, int small, long first, long second) {
        if (block != 0) {
            int size = second == 0 && kind != CALLEES ? LONG_SIZE - 8 : LONG_SIZE;
            BYTES.putLong(position + 8, first);
            BYTES.putLong(position + 16, second);
            publish(kind, size, small);
        }
    }

    private void publish(int kind, int size, int small) {
        BYTES.putShort(position + size, (short)0);
        BYTES.putLong(position, (long)small << 32 | size << 16 | kind << 2 | 3);
        position += size;
    }

    /** Says how long the innermost call that has an event has spent in its callees. */
    final void writeCallees(long callees, long now) {
        position = rewindPoint();
        write(CALLEES, 0, now, callees);
        calleesEnd = block == 0 ? -1 : position;
        time = now;
    }

    /** Gives the position to go back to, in order to undo what is written from now on. */
    final int rewindPoint() {
        return position == calleesEnd ? position - LONG_SIZE : position;
    }

    /** Replaces the innermost call's events by its duration, among its caller's callees. */
    final void discard(Frame frame, long now) {
        Frame caller = frames[depth - 1];
        int point = frame.rewindTo;
        if (point < renameEnd) { // A rename inside the call goes with its events.
            threadName = frame.threadName;
            renameEnd = point;
            renameStart = 0;
        }
        // The end mark hides the record while it changes.
        BYTES.putLong(point, 0);
        BYTES.putLong(point + 8, now);
        BYTES.putLong(point + 16, frame.mark - caller.mark + now - frame.start);
        BYTES.putShort(point + LONG_SIZE, (short)0);
        BYTES.putLong(point, LONG_SIZE << 16 | CALLEES << 2 | 3);
        position = calleesEnd = point + LONG_SIZE;
        time = now;
        events--;
        caller.state |= Frame.HIDES_CALLEES;
    }

    /** Makes the tentative entries of all open calls final. */
    final void keepEntries() {
        for (int at = depth; frames[at].is(Frame.TENTATIVE); at--) {
            frames[at].state &= ~Frame.TENTATIVE;
        }
    }

    /** Leaves in the end mark how many of the innermost calls are inside super() or this(). */
    final void markDelegating(int calls) {
        if (block != 0) {
            BYTES.putShort(position, (short)(calls << 2));
        }
    }

    /** Says that the calling thread makes the events from here on. */
    final void writeThread(long id) {
        threadId = id;
        threadHash = System.identityHashCode(Thread.currentThread());
        threadName = Thread.currentThread().getName();
        if (hasRoomForThread()) {
            writeThread();
        } else {
            renew(0);
        }
    }

    /** Says under which name of the thread the next entry began. It comes before {@link #makeRoom}. */
    final void nameEntry(String name) {
        if (block == 0 || name.equals(threadName)) {
            threadName = name;
            return;
        }
        Headroom.require();
        threadName = name;
        if (hasRoomForThread()) {
            writeRename();
        } else {
            renew(0);
        }
    }

    /** Replaces a rename that no event has followed, so that a name for each short request takes no room. */
    private void writeRename() {
        boolean replaces = renameStart != 0 && renameEnd == rewindPoint();
        boolean repeatsCallees = replaces && position == calleesEnd;
        long callees = repeatsCallees ? BYTES.getLong(position - 8) : 0;
        if (replaces) {
            BYTES.putLong(renameStart, 0); // The end mark hides the record while it changes.
            position = renameStart;
            calleesEnd = -1;
        }
        renameStart = position;
        writeThread();
        renameEnd = position;
        if (repeatsCallees) {
            writeCallees(callees, time);
        }
    }

    private boolean hasRoomForThread() {
        return position + THREAD_SIZE + nameSize(threadName) <= limit;
    }

    private static int nameSize(String name) {
        return Math.min(TraceFile.encodedSize(name), LONGEST_NAME);
    }

    private void writeThread() {
        int room = Math.min(LONGEST_NAME, limit - position - THREAD_SIZE);
        int size = recorder.file.putText(position + THREAD_SIZE, threadName, room);
        BYTES.putLong(position + 8, threadId);
        BYTES.putShort(position + 16, (short)(virtual ? 1 : 0));
        publish(THREAD, THREAD_SIZE + size, threadHash);
    }

    /** Tells whether an open call needs an OPEN_NAME record at the start of a block. */
    private boolean changesName(int at) {
        return !frames[at].threadName.equals(at == 1 ? threadName : frames[at - 1].threadName);
    }

    /** Writes an OPEN_NAME record, unless fewer than {@code spare} bytes would remain after it. */
    private void writeOpenName(int at, int spare) {
        int room = Math.min(LONGEST_NAME, limit - spare - position - OPEN_NAME_SIZE);
        if (room >= nameSize(frames[at].threadName)) {
            int size = recorder.file.putText(position + OPEN_NAME_SIZE, frames[at].threadName, room);
            BYTES.putLong(position + 8, 0);
            publish(OPEN_NAME, OPEN_NAME_SIZE + size, at);
        }
    }

    static int sizeOf(Request request) {
        return REQUEST_SIZE + TraceFile.encodedSize(request.path);
    }

    /** Writes the request of the next entry, unless fewer than {@code spare} bytes would remain after it. */
    final void writeRequest(Request request, int spare) {
        int room = limit - spare - position - REQUEST_SIZE;
        if (block != 0 && room >= 0) {
            int size = recorder.file.putText(position + REQUEST_SIZE, request.path, room);
            BYTES.putLong(position + 8, request.number);
            BYTES.putLong(position + 16, request.traceHigh);
            BYTES.putLong(position + 24, request.traceLow);
            BYTES.putLong(position + 32, request.parentSpan);
            publish(REQUEST, REQUEST_SIZE + size, request.handOff);
        }
    }

    private void repeatRequest(Frame frame, int spare) {
        if (frame.is(Frame.OF_REQUEST)) {
            writeRequest(frame.detail().request, spare);
        }
    }

    /** Makes sure that a group of records fits, or that there is no block. */
    final void makeRoom() {
        makeRoom(0);
    }

    final void makeRoom(int extra) {
        if (position + extra > limit && (block != 0 || recorder.blocks.hasEventRoom())) {
            Headroom.require();
            renew(extra);
        }
    }

    /** Goes on in a new block, which begins with the thread and its open calls and so decodes alone. */
    @OutOfLine
    private void renew(int extra) {
        int kept = depth;
        while (frames[kept].is(Frame.TENTATIVE) && frames[kept].threadName.equals(threadName)) {
            kept--;
        }
        // Only entries under the new block's name can move to it.
        for (int at = kept; frames[at].is(Frame.TENTATIVE); at--) {
            frames[at].state &= ~Frame.TENTATIVE;
        }
        int least =
            Blocks.HEADER_SIZE + THREAD_SIZE + nameSize(threadName) + LARGEST_GROUP + 8 * LONG_SIZE * depth;
        for (int at = 1; at <= depth; at++) {
            least += frames[at].is(Frame.OF_REQUEST) ? sizeOf(frames[at].detail().request) : 0;
            least += changesName(at) ? OPEN_NAME_SIZE + nameSize(frames[at].threadName) : 0;
        }
        int wanted = Math.min(Math.max(blockSize, least + extra + Blocks.GRANULE - 1), LARGEST_BLOCK);
        int next;
        synchronized (TraceFile.LOCK) {
            next = recorder.blocks.takeRingBlock(Blocks.EVENT_BLOCK, wanted);
            if (next == 0 && block != 0) {
                keepEntries();
                kept = depth;
                release();
                next = recorder.blocks.takeRingBlock(Blocks.EVENT_BLOCK, wanted);
            }
            // Tentative entries move to the new block, where they can still be taken back.
            if (next == 0 || 8 * LONG_SIZE * depth > 2 * (recorder.blocks.size(next) - Blocks.GRANULE)) {
                keepEntries();
                kept = depth;
            } else if (kept < depth) {
                position = frames[kept + 1].rewindTo;
                events -= depth - kept;
                time = frames[kept + 1].start;
            }
            release();
            if (next == 0) {
                blockNumber++; // The gap tells readers that events are missing.
                return;
            }
            begin(next, kept, 4 * LONG_SIZE * depth);
        }
        for (int at = kept + 1; at <= depth; at++) {
            Frame frame = frames[at];
            if (at == kept + 1 && frames[kept].is(Frame.HIDES_CALLEES)) {
                writeCallees(callees(kept), frame.start);
            }
            frame.rewindTo = rewindPoint();
            repeatRequest(frame, 4 * LONG_SIZE * depth);
            writeEntry(frame.key, frame.start);
            if (frame.is(Frame.HIDES_CALLEES)) {
                writeCallees(callees(at), frame.start);
            }
        }
    }

    private void begin(int next, int open, int spare) {
        int size = recorder.blocks.size(next);
        block = next;
        position = next + Blocks.HEADER_SIZE;
        limit = next + size - LARGEST_GROUP;
        blockSize = Math.min(2 * blockSize, USUAL_BLOCK);
        BYTES.putInt(next + Blocks.NUMBER, blockNumber++);
        BYTES.putLong(next + Blocks.START_TIME, time);
        writeThread();
        int listed = Math.min(open, (limit - position) / 2 / LONG_SIZE);
        for (int at = 1; at <= listed; at++) {
            repeatRequest(frames[at], spare);
            write(OPEN, frames[at].key, frames[at].start, callees(at));
        }
        for (int at = 1; at <= listed; at++) {
            if (changesName(at)) {
                writeOpenName(at, spare - 4 * LONG_SIZE * open); // The OPEN records are written by now.
            }
        }
        BYTES.putInt(next + Blocks.DEPTH, open);
        BYTES.putInt(next + Blocks.LISTED, listed);
        BYTES.putInt(next + Blocks.LANE, id);
    }

    /** Gives up the block. */
    final void release() {
        if (block != 0) {
            synchronized (TraceFile.LOCK) {
                recorder.blocks.close(block, position, events, time);
            }
            block = position = events = 0;
            limit = calleesEnd = renameEnd = -1;
        }
    }
}
