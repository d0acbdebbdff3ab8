package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.util.Arrays;
import prfruntime.file.Key;
import prfruntime.file.Table;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * Counts a muted method's calls for {@code prf.adaptive=true}, and is their token. Each lane has a word in
 * the file for that, or without room for one uses the method's shared row. After many calls, the gates use
 * {@link HeapCounters} where they can.
 */
final class Counter extends Token implements Runnable {
    /** Its place among the counters on the heap, or 0 until it needs one. */
    int placeOnHeap;

    private final Recorder recorder;
    private final String probe;
    private final Key key;
    /** Its place among each lane's words. */
    private final int place;
    private int callsInRow;

    Counter(Recorder recorder, String probe, Key key, int place) {
        this.recorder = recorder;
        this.probe = probe;
        this.key = key;
        this.place = place;
    }

    /** Counts a call for which a counting gate has found no counter on the heap. */
    @Override
    @OutOfLine
    public void run() {
        try {
            recorder.attend();
            Lane lane = recorder.lanes.current();
            if (lane != null) {
                count(lane);
            }
        } catch (OutOfMemoryError full) {
            recorder.countMissed(1);
        }
    }

    /** Counts a call, and gives a number that changes with the lane's count. */
    long count(Lane lane) {
        long calls = add(lane, 1);
        try {
            lane.giveBackIfIdle();
        } catch (VirtualMachineError exhausted) {
            // The call has been counted, and so must go on.
        }
        return calls;
    }

    private long add(Lane lane, int calls) {
        int word = wordOf(lane);
        if (word == 0) {
            synchronized (key.row) {
                key.row.addUntimed(calls);
                return callsInRow += calls;
            }
        }
        long[] heap = lane.detail.heapCounters;
        long onHeap = heap != null && placeOnHeap > 0 && placeOnHeap < heap.length ? heap[placeOnHeap] : 0;
        long inFile = WORDS.get(word) + calls;
        WORDS.put(word, inFile); // This comes last, since a full stack may stop any call.
        return inFile + onHeap;
    }

    /** Gives 0 if there is no room. */
    private int wordOf(Lane lane) {
        int[] words = lane.detail().counterWords;
        if (place >= words.length || words[place] == 0) {
            Headroom.require();
            Table table = lane.ownTable();
            int record =
                table == null ? 0 : recorder.catalog.addPrivateRecord(table, Table.COUNTER, 2, key.id);
            if (record == 0) {
                return 0;
            }
            words = place < words.length ? words : Arrays.copyOf(words, 2 * place + 1);
            words[place] = record + 1;
            lane.detail.counterWords = words;
        }
        return words[place];
    }

    @Override
    public void exit(int line) {
        // A counted call has left nothing open.
    }

    /** A counted call that fails becomes a timed one without a duration, so that its exception is traced. */
    @Override
    public void fail(Throwable thrown) {
        try {
            Headroom.require();
            Lane lane = recorder.lanes.current();
            if (lane != null) {
                long calls = add(lane, 0);
                Frame frame = lane.begin(probe, Recorder.control(), null, System.nanoTime());
                inheritFailure(frame, calls);
                lane.detail.failedAtCount = add(lane, -1);
                frame.fail(thrown);
            }
        } catch (OutOfMemoryError full) {
            recorder.countMissed(1);
        }
    }

    /**
     * A counted call has no frame for a callee's exception to reach, so that has reached its caller. Takes it
     * from there, unless this method threw it and has been called again since.
     */
    private void inheritFailure(Frame frame, long calls) {
        Frame caller = frame.lane.frames[frame.depth - 1];
        if (caller.is(Frame.CALLEE_THREW) &&
            (caller.detail().failure.origin != key || calls == frame.lane.detail.failedAtCount)) {
            frame.detail().failure = caller.detail().failure;
            frame.detail().thrown = caller.detail().thrown;
            frame.state |= Frame.CALLEE_THREW;
        }
    }
}
