package prfruntime.v1;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.function.ObjIntConsumer;
import prfruntime.contract.GateState;

/**
 * Lets the runtime switch one rule's probe off at no cost. HotSpot takes the target of a constant call site
 * for a constant, and compiles its users again when that changes. So a closed gate leaves nothing of the
 * probe in compiled code. The targets only stand for the states, and are never called.
 */
final class Gate extends MutableCallSite implements ObjIntConsumer<Object> {
    static final MethodHandle CLOSED = newTarget();
    private static final MethodHandle COUNTING = newTarget();
    private static final MethodHandle OPEN = newTarget();

    /** The runtime's object for the method. Until the first call it is this gate. */
    private Object site = this;
    Runnable counter;
    private int placeOnHeap;

    Gate() {
        super(OPEN);
    }

    /** The cast looks up the class now, or C2 would have some later probe ask the class loader for it. */
    private static MethodHandle newTarget() {
        try {
            return (MethodHandle)(Object)MethodHandles.lookup().findStatic(
                Gate.class, "target", MethodType.methodType(Object.class));
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Object target() {
        return null;
    }

    /**
     * A counted call has the gate for its token, a constant by which its exit can be removed too. Counting is
     * no method of its own, which HotSpot would take for seldom called; see {@code HeapCounters}.
     */
    Object pass(String probe) {
        if (getTarget() != COUNTING) {
            return Prf.enterAt(site, probe);
        }
        Thread thread = Thread.currentThread();
        Class<?> type = thread.getClass();
        if (type == Thread.class || type == Prf.threadClasses[0] || type == Prf.threadClasses[1]) {
            long id = thread.getId();
            long[] counters = Prf.counters[(int)id & (GateState.COUNTING_THREADS - 1)];
            if (counters[0] == id && placeOnHeap < counters.length) {
                counters[placeOnHeap]++;
                return this;
            }
        }
        counter.run();
        return this;
    }

    /**
     * {@code order} is one of {@link GateState}, and above that the method's place among the counters on the
     * heap. An open gate gets its site with that, and a counting one its counter.
     */
    @Override
    public void accept(Object taker, int order) {
        int state = order & GateState.MASK;
        if (state == GateState.COUNTING) {
            counter = (Runnable)taker;
            placeOnHeap = order >> GateState.BITS;
        } else if (state == GateState.OPEN) {
            site = taker;
        }
        MethodHandle target = state == GateState.OPEN       ? OPEN
                              : state == GateState.COUNTING ? COUNTING
                                                            : CLOSED;
        if (getTarget() != target) {
            setTarget(target);
        }
    }
}
