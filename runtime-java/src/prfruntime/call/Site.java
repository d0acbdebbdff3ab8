package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.function.IntConsumer;
import prfruntime.contract.ControlWord;
import prfruntime.contract.GateState;
import prfruntime.file.Key;
import prfruntime.file.Table;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * What all threads share about one probe: what becomes of its calls, and its gates. It is also the token of a
 * call that is only counted.
 *
 * <p>Nothing of the runtime runs behind a closed gate, so nothing there can notice that the control word has
 * changed. The {@link Watcher} does that, and an outermost call must wake it. So a method that has been
 * outermost keeps its gates open unless it is hot, and gets them opened again when the watcher ends.
 */
public final class Site extends Token implements Runnable {
    /** An outermost method is hot if so many calls come within so long. */
    private static final int HOT_CALLS = 1024;
    private static final long HOT_NANOS = HOT_CALLS * 5_000L;

    final String probe;
    /** It differs for each site, and is not 0. */
    final int number;
    final boolean isWide;
    /** Whether stack samples are wanted once it has been called. */
    final boolean wantsSamples;
    /** A stack trace calls the method that holds the probe by this name, within these lines. */
    public final String frameName;
    public final int firstLine, lastLine;
    public final boolean isPoint;
    /** Another method with the same frame name, or null. */
    Site overload;
    boolean isOutermost;
    /** Whether it calls a constructor that may throw. Only a timed call can tell that it did. */
    boolean delegates;

    private final Recorder recorder;
    private final String text;
    private Key key;
    /** Its gates live as long as their classes. There are several if several loaders have the class. */
    private final ArrayList<WeakReference<IntConsumer>> gates = new ArrayList<>(0);
    /** Which of {@link GateState} its calls are due, and which its gates are in. */
    private int wanted, actual;
    private boolean isUnderLevel, keepsGatesOpen;
    /** The first word of its record once it is muted. */
    private int muting;
    /** Its place among each lane's counters, once it is muted. */
    private int counter;
    /** The same for the counters on the heap, or 0 until it needs one. */
    private int heapCounter;
    private int untimedCalls;
    private long untimedSince;

    Site(Recorder recorder, String probe, int number) {
        this.recorder = recorder;
        this.number = number;
        this.probe = probe;
        isWide = probe.charAt(0) >= 'a';
        isPoint = probe.charAt("A,ae00".length()) == ':';
        int first = 0;
        int last = Integer.MAX_VALUE;
        if (isPoint) { // The second line is as in com.sample.A.run(int):12
            text = probe;
            int start = probe.indexOf('\n') + 1;
            String place = probe.substring(start, probe.indexOf('\n', start));
            frameName = place.substring(0, Math.max(place.lastIndexOf('('), 0));
            int colon = place.lastIndexOf("):");
            if (colon >= 0) {
                first = last = Integer.parseInt(place.substring(colon + 2));
            }
        } else {
            int owner = probe.indexOf(',', "A,ae00,".length()) + 1;
            int descriptor = probe.indexOf('.', probe.indexOf('.', owner) + 1);
            int lines = probe.indexOf('.', descriptor + 1);
            int dot = probe.lastIndexOf('.');
            frameName = probe.substring(owner, Math.max(descriptor, owner)).replace('/', '.');
            if (lines >= 0 && dot > lines) {
                first = Integer.parseInt(probe.substring(lines + 1, dot));
                last = Integer.parseInt(probe.substring(dot + 1));
            }
            text =
                String.valueOf(levelOf(probe)).concat(probe.substring(1, first > 0 ? lines : probe.length()));
        }
        firstLine = first;
        lastLine = last;
        wantsSamples = isWide || (isPoint && !probe.startsWith(",lock,", "A,ae00:ae01:-".length()));
    }

    static char levelOf(String probe) {
        return (char)(probe.charAt(0) & ~('a' - 'A'));
    }

    public Key key() {
        return key != null ? key : (key = recorder.catalog.method(text));
    }

    public boolean isTimed() {
        return wanted == GateState.OPEN;
    }

    public boolean isActive() {
        return !isUnderLevel;
    }

    /** Begins a call that is not to be timed, but has come through an open gate. */
    @OutOfLine
    Token enterUntimed(Lane lane) {
        boolean isRoot = !lane.isBusy();
        if (isRoot) {
            isOutermost = true;
            recorder.sites.hasMutedRoots |= !isUnderLevel;
            // Without a lane, the sampler could not find such a call.
            keepsGatesOpen |= !isUnderLevel && (lane.virtual || !recorder.sites.mayFindMutedByName());
        }
        boolean isCounted = wanted == GateState.COUNTING;
        long calls = isCounted ? count(lane, 1) : 0;
        try {
            if (isCounted) {
                lane.giveBackIfIdle();
            }
            if (actual != wanted && (!isCounted || recorder.counters.isDue(calls)) &&
                (!isOutermost || ((isUnderLevel || !keepsGatesOpen) && isHot()))) {
                recorder.sites.close(this);
            }
        } catch (VirtualMachineError exhausted) {
            // The call has been counted, and so must go on. The next one tries again.
        }
        if (isCounted) {
            return this;
        }
        return isRoot ? lane.beginUntimedRoot() : null;
    }

    private boolean isHot() {
        if (untimedCalls++ % HOT_CALLS != 0) {
            return false;
        }
        long before = untimedSince;
        untimedSince = System.nanoTime();
        return untimedSince - before < HOT_NANOS;
    }

    /** Counts a call for which a counting gate has found no counter on the heap. */
    @Override
    @OutOfLine
    public void run() {
        try {
            recorder.attend();
            Lane lane = recorder.lanes.current();
            if (lane != null) {
                count(lane, 1);
                if (lane.virtual) {
                    lane.giveBackIfIdle();
                }
            }
        } catch (OutOfMemoryError full) {
            recorder.countMissed(1);
        }
    }

    /** Adds to the calls that are only counted, and gives a number that changes with the lane's. */
    private long count(Lane lane, int calls) {
        int word = lane.counter(counter, key.id);
        if (word != 0) {
            long onHeap = lane.heapCount(heapCounter);
            long inFile = WORDS.get(word) + calls;
            WORDS.put(word, inFile); // This comes last, since a full stack may stop any call.
            return inFile + onHeap;
        }
        synchronized (key.row) {
            key.row.addUntimed(calls);
            return untimedCalls += calls;
        }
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
                long calls = count(lane, 0);
                Frame frame = lane.begin(probe, Recorder.control(), null);
                lane.inheritFailure(frame, key, calls);
                lane.detail().failedAtCount = count(lane, -1);
                frame.fail(thrown);
            }
        } catch (OutOfMemoryError full) {
            recorder.countMissed(1);
        }
    }

    // The rest needs the monitor of Sites.

    void addGate(IntConsumer gate) {
        for (int i = gates.size() - 1; i >= 0; i--) {
            if (gates.get(i).get() == null) {
                gates.remove(i);
            }
        }
        gates.add(new WeakReference<>(gate));
        open();
    }

    /** Gives false if there is no room to say so in the trace. */
    boolean mute(int place, long control) {
        if (muting == 0 && key.id != Key.OTHER_METHOD) {
            counter = place;
            muting = recorder.catalog.addRecord(Table.MUTING, 3, key.id);
            if (muting != 0) {
                WORDS.put(muting + 1, System.nanoTime());
                follow(control);
                return true;
            }
        }
        return false;
    }

    /** Decides what becomes of the calls. Gates open at once, but only a call closes them. */
    void follow(long control) {
        isUnderLevel = levelOf(probe) > (control & ControlWord.LEVEL);
        int state = isUnderLevel ? GateState.CLOSED : GateState.OPEN;
        if (!isUnderLevel && muting != 0 && (control & ControlWord.ADAPTIVE) != 0) {
            state = delegates ? GateState.OPEN : GateState.COUNTING;
        } else if (!isUnderLevel && muting != 0 && (control & ControlWord.AUTO) != 0) {
            WORDS.put(muting + 2, 1);
            state = GateState.CLOSED;
        }
        wanted = state;
        if (actual != state) {
            open();
        }
    }

    /** Tells whether the gates were closed. */
    boolean open() {
        boolean wasClosed = actual != GateState.OPEN;
        if (wasClosed) {
            setGates(GateState.OPEN);
        }
        return wasClosed;
    }

    void close() {
        if (wanted == GateState.COUNTING && heapCounter == 0) {
            heapCounter = recorder.counters.add(key.id);
        }
        setGates(wanted);
    }

    private void setGates(int state) {
        Headroom.require();
        for (int i = 0; i < gates.size(); i++) {
            IntConsumer gate = gates.get(i).get();
            if (gate != null) {
                gate.accept(state | heapCounter << GateState.BITS);
            }
        }
        actual = state;
    }
}
