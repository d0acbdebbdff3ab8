package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.function.ObjIntConsumer;
import prfruntime.contract.ControlWord;
import prfruntime.contract.GateState;
import prfruntime.file.Key;
import prfruntime.file.Table;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * What all threads share about one probe: what becomes of its calls, and its gates.
 *
 * <p>Nothing of the runtime runs behind a closed gate, so nothing there can notice that the control word has
 * changed. The {@link Watcher} does that, and an outermost call must wake it. So a method that has been
 * outermost keeps its gates open unless it is hot, and gets them opened again when the watcher ends.
 */
public final class Site {
    /** An outermost method is hot if so many calls come within so long. */
    private static final int HOT_CALLS = 1024;
    private static final long HOT_NANOS = HOT_CALLS * 5_000L;

    public final Description description;
    final String probe;
    /** It differs for each site, and is not 0. */
    final int number;
    final boolean isWide;
    /** Another method with the same frame name, or null. */
    Site overload;
    boolean isOutermost;
    /** Whether it calls a constructor that may throw. Only a timed call can tell that it did. */
    boolean delegates;
    /** The calls on paths for which their lanes had no tally. Threads may lose each other's additions. */
    int untalliedCalls;

    private final Recorder recorder;
    private Key key;
    /** Its gates live as long as their classes. There are several if several loaders have the class. */
    private final ArrayList<WeakReference<ObjIntConsumer<Object>>> gates = new ArrayList<>(0);
    /** Which of {@link GateState} its calls are due. */
    private volatile int wanted;
    /** Which of them its gates are in. */
    private int actual;
    private boolean isUnderLevel, keepsGatesOpen;
    /** The first word of its record once it is muted. */
    private int muting;
    private Counter counter;
    private int untimedCalls;
    private long untimedSince;

    Site(Recorder recorder, String probe, int number) {
        this.recorder = recorder;
        this.number = number;
        this.probe = probe;
        description = new Description(probe);
        isWide = Description.isWide(probe);
    }

    public Key key() {
        return key != null ? key : (key = recorder.catalog.method(description.keyText, isWide));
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
        Counter counting = wanted == GateState.COUNTING ? counter : null;
        long calls = counting != null ? counting.count(lane) : 0;
        try {
            if (actual != wanted && (counting == null || recorder.heapCounters.isDue(calls)) &&
                (!isOutermost || ((isUnderLevel || !keepsGatesOpen) && isHot()))) {
                long began = System.nanoTime();
                recorder.sites.close(this);
                lane.noteDelay(System.nanoTime() - began);
            }
        } catch (VirtualMachineError exhausted) {
            // The call may have been counted, and so must go on. The next one tries again.
        }
        return counting == null && isRoot ? lane.beginUntimedRoot() : counting;
    }

    private boolean isHot() {
        if (untimedCalls++ % HOT_CALLS != 0) {
            return false;
        }
        long before = untimedSince;
        untimedSince = System.nanoTime();
        return untimedSince - before < HOT_NANOS;
    }

    // The rest needs the monitor of Sites.

    void addGate(ObjIntConsumer<Object> gate) {
        for (int i = gates.size() - 1; i >= 0; i--) {
            if (gates.get(i).get() == null) {
                gates.remove(i);
            }
        }
        gates.add(new WeakReference<>(gate));
        setGates(GateState.OPEN);
    }

    /** Gives false if there is no room to say so in the trace. */
    boolean mute(int place, long control) {
        if (muting == 0 && key.id != Key.OTHER_METHOD) {
            counter = new Counter(recorder, probe, key, place);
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
        isUnderLevel = Description.levelOf(probe) > (control & ControlWord.LEVEL);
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
        if (wanted == GateState.COUNTING && counter.placeOnHeap == 0) {
            counter.placeOnHeap = recorder.heapCounters.add(key.id);
        }
        setGates(wanted);
    }

    private void setGates(int state) {
        Headroom.require();
        for (int i = 0; i < gates.size(); i++) {
            ObjIntConsumer<Object> gate = gates.get(i).get();
            if (gate != null && state == GateState.COUNTING) {
                gate.accept(counter, state | counter.placeOnHeap << GateState.BITS);
            } else if (gate != null) {
                gate.accept(this, state);
            }
        }
        actual = state;
    }
}
