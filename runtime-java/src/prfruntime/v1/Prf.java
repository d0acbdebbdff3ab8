package prfruntime.v1;

import java.lang.invoke.CallSite;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import prfruntime.contract.GateState;
import prfruntime.contract.Part;
import prfruntime.util.Headroom;
import prfruntime.util.InlinedOnlyByC2;
import prfruntime.util.Notices;

/**
 * What rewritten methods call. Each probe is passed on to the operation of the same name in the runtime's
 * {@code Bridge}, which lies in another class loader and so is known only by JDK interfaces.
 *
 * <p>A JVM may hold many copies of this class. One whose class loader can see a <i>host</i>, which is a copy
 * with a runtime of its own, records through that. Finding it is this class's work, so that such a copy
 * loads next to nothing. Whatever needs more is left to {@link Startup}.
 *
 * <p>The first probe may fire on a full stack, so nothing here may run a static initializer.
 */
public final class Prf {
    /** The build fills this in. Only the parts of one build fit together. */
    static final String BUILD = "@BUILD@";
    /** The topic of the notices that name the hosts. */
    static final String HOSTS = "host";

    private static final int FIRST_GATE_BYTES = 2 << 20;

    // An operation that begins a call is bound after those that take its token.
    private static volatile BiFunction<Object, String, Object> enter;
    private static volatile BiFunction<Object[], String, Object> begin;
    private static volatile BiFunction<Object, String, Object> lock;
    private static ObjIntConsumer<Object> exit, delegate, locked;
    private static BiConsumer<Object, Object> fail, end;
    private static BiFunction<Object, Object, Object> replace;
    private static Consumer<Object> resume;
    private static volatile LongConsumer missed;

    /** It is a {@link PartLoader}, of this copy or another. */
    static volatile BiFunction<String, Object, Map<String, Object>> runtime;
    static volatile boolean isOff;
    private static volatile boolean hasSoughtHost;
    /** The calls that were missed before there was a run to count them in. */
    private static long missedCalls;

    // A counting gate uses these two.
    private static long[][] counters;
    private static Class<?>[] threadClasses;
    private static boolean hasGates;

    private Prf() {}

    /**
     * Makes a gate for a holder's field. The first one starts the JDK's method handles, which takes stack and
     * heap.
     */
    public static Object gate() {
        if (!hasGates) {
            Headroom.requirePlenty();
            if (!Headroom.hasHeap(FIRST_GATE_BYTES)) {
                return null;
            }
            hasGates = true;
        }
        return new Gate();
    }

    /** Begins a call as {@link #enter} does, unless its gate is closed. {@code gate} may be null. */
    @InlinedOnlyByC2
    public static Object pass(Object gate, String probe) {
        return gate != null && ((Gate)gate).getTarget() == Gate.CLOSED ? null : admit((Gate)gate, probe);
    }

    /**
     * A counted call has the gate for its token, a constant by which its exit can be removed too. Counting is
     * no method of its own, which HotSpot would take for seldom called; see {@code HeapCounters}.
     */
    private static Object admit(Gate gate, String probe) {
        if (gate == null || gate.getTarget() != Gate.COUNTING) {
            return enterAt(gate == null ? null : gate.site, probe);
        }
        Thread thread = Thread.currentThread();
        Class<?> type = thread.getClass();
        if (type == Thread.class || type == threadClasses[0] || type == threadClasses[1]) {
            long id = thread.getId();
            long[] ofThread = counters[(int)id & (GateState.COUNTING_THREADS - 1)];
            if (ofThread[0] == id && gate.placeOnHeap < ofThread.length) {
                ofThread[gate.placeOnHeap]++;
                return gate;
            }
        }
        gate.counter.run();
        return gate;
    }

    private static Object enterAt(Object site, String probe) {
        BiFunction<Object, String, Object> bound = enter;
        return bound != null ? bound.apply(site, probe) : enterFirst(site, probe);
    }

    private static Object enterFirst(Object gate, String probe) {
        if (start(Part.CORE)) {
            return enter.apply(gate, probe);
        }
        if (isOff && gate != null) {
            ((Gate)gate).accept(null, GateState.CLOSED);
        }
        return null;
    }

    /** Takes what getting at a gate has thrown. A call whose gate cannot be loaded goes on unrecorded. */
    public static Object miss(Throwable thrown) throws Throwable {
        if (!(thrown instanceof LinkageError || thrown instanceof OutOfMemoryError)) {
            throw thrown;
        }
        if (isCoreBound() || start(Part.CORE)) {
            countMissed(1);
        }
        return null;
    }

    /**
     * Begins a call. {@code probe} is a constant of the form {@code A,ae00,ID,com/sample/A.run.(I)V}: level,
     * event ID, ID, class, method and descriptor. Returns the token that ends the call, possibly null.
     */
    public static Object enter(String probe) {
        return enterAt(null, probe);
    }

    /** Ends a call normally. The low 16 bits of {@code line} are the return's line, or 0 if unknown. */
    @InlinedOnlyByC2
    public static void exit(Object call, int line) {
        if (call != null && !(call instanceof CallSite)) {
            exit.accept(call, line);
        }
    }

    /** Ends a call with an exception. */
    @InlinedOnlyByC2
    public static void fail(Throwable thrown, Object call) {
        if (call != null) {
            fail.accept(call instanceof CallSite ? ((Gate)call).counter : call, thrown);
        }
    }

    /**
     * A constructor is about to call {@code super()} or {@code this()}, which no handler may cover.
     * {@code constructor} is a constant that names the callee: {@code com/sample/A.<init>.(I)V}.
     */
    public static void delegate(Object call, String constructor) {
        if (call != null && !(call instanceof CallSite)) {
            try {
                delegate.accept(call, constructor.hashCode());
            } catch (VirtualMachineError exhausted) {
                // The constructor goes on unmarked, and its caller repairs what that may miss.
            }
        }
    }

    /** The constructor's call of {@code super()} or {@code this()} has returned. */
    public static void resume(Object call) {
        if (call != null && !(call instanceof CallSite)) {
            try {
                resume.accept(call);
            } catch (VirtualMachineError exhausted) {
                // The constructor's exit resumes it.
            }
        }
    }

    /** Begins a call at a point of a layer. The three objects may be null, and so may the token. */
    public static Object begin(Object receiver, Object first, Object second, String point) {
        if (begin == null && !start(Part.LAYER)) {
            return null;
        }
        Object[] objects;
        try {
            objects = new Object[] {receiver, first, second};
        } catch (OutOfMemoryError full) {
            countMissed(1);
            return null;
        }
        return begin.apply(objects, point);
    }

    /** Gives what to pass in place of a task that a layer's call hands to another thread. */
    public static Object replace(Object task, Object call) {
        return call == null ? task : replace.apply(call, task);
    }

    /** Ends a call normally, at the place that made it. {@code result} is null unless it is an object. */
    public static void end(Object result, Object call) {
        if (call != null) {
            try {
                end.accept(call, result);
            } catch (VirtualMachineError exhausted) {
                // The end of its caller repairs that.
            }
        }
    }

    /** Begins an operation on a lock. Returns its token, possibly null. */
    public static Object lock(Object target, String point) {
        return lock != null || start(Part.LOCK) ? lock.apply(target, point) : null;
    }

    /** Ends an operation on a lock normally. {@code outcome} is 0 if it did not get the lock. */
    public static void locked(Object attempt, int outcome) {
        if (attempt != null) {
            locked.accept(attempt, outcome);
        }
    }

    /** Tells whether the part's probes are bound. If they are not in time, the call counts as missed. */
    private static boolean start(String part) {
        if (isOff) {
            return false;
        }
        try {
            return joinRunningPart(part) || Startup.await(part);
        } catch (OutOfMemoryError | LinkageError failure) {
            countMissed(1);
            return false;
        }
    }

    private static boolean joinRunningPart(String part) {
        if (!hasSoughtHost) {
            hasSoughtHost = true;
            try {
                adopt(findHost(Notices.read(HOSTS)));
            } catch (RuntimeException denied) {
                return false; // Start-up looks again, and says what stops it.
            }
        }
        return runtime != null && bind(Part.CORE, null) && bind(part, null);
    }

    /** Gives the runtime of the first host that this copy's class loader can see, or null. */
    static Object findHost(List<String> hosts) {
        for (String host : hosts) {
            try {
                // A child-first loader may hide its parent's copy behind one of the same name.
                for (ClassLoader loader = Prf.class.getClassLoader();; loader = loader.getParent()) {
                    Object found = runtimeOf(Class.forName(host, false, loader));
                    if (found != null) {
                        return found;
                    }
                    if (loader == null) {
                        break;
                    }
                }
            } catch (ClassNotFoundException | LinkageError | RuntimeException outOfSight) {
                // The next host may be visible.
            }
        }
        return null;
    }

    /** Gives null unless the class stands for a host of this build; see {@link Host}. */
    @SuppressWarnings("unchecked")
    static Object runtimeOf(Class<?> host) {
        return host.isEnum() ? ((Function<String, Object>)host.getEnumConstants()[0]).apply(BUILD) : null;
    }

    /** The first runtime stays, because no other would know its tokens. */
    @SuppressWarnings("unchecked")
    static synchronized void adopt(Object found) {
        if (runtime == null) {
            runtime = (BiFunction<String, Object, Map<String, Object>>)found;
        }
    }

    static boolean isCoreBound() {
        return enter != null;
    }

    static void countMissed(int calls) {
        long uncounted;
        synchronized (Prf.class) {
            uncounted = missedCalls += calls;
            if (missed == null) {
                return;
            }
            missedCalls = 0;
        }
        missed.accept(uncounted);
    }

    /**
     * Binds a part's probes, and tells whether that part is running. {@code code} gives the code to start it
     * with, and may be null. A part that could not start has said why.
     */
    @SuppressWarnings("unchecked")
    static boolean bind(String part, Object code) {
        if (part.equals(Part.CORE) && isCoreBound()) {
            return true;
        }
        Map<String, Object> operations = runtime.apply(part, code);
        if (operations == null || operations.isEmpty()) {
            return false;
        }
        if (part.equals(Part.LAYER)) {
            replace = (BiFunction<Object, Object, Object>)operations.get("replace");
            begin = (BiFunction<Object[], String, Object>)operations.get("begin");
        } else if (part.equals(Part.LOCK) || part.equals(Part.PATCH)) {
            locked = (ObjIntConsumer<Object>)operations.get("locked");
            lock = (BiFunction<Object, String, Object>)operations.get("lock");
        } else {
            exit = (ObjIntConsumer<Object>)operations.get("exit");
            fail = (BiConsumer<Object, Object>)operations.get("fail");
            end = (BiConsumer<Object, Object>)operations.get("end");
            delegate = (ObjIntConsumer<Object>)operations.get("delegate");
            resume = (Consumer<Object>)operations.get("resume");
            missed = (LongConsumer)operations.get("miss");
            counters = (long[][])operations.get("counters");
            threadClasses = (Class<?>[])operations.get("threadClasses");
            exit(CallSite.class.cast(null), 0); // An exit may be unable to look up that class.
            enter = (BiFunction<Object, String, Object>)operations.get("enter");
            countMissed(0);
        }
        return true;
    }
}
