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
    static final MethodHandle COUNTING = newTarget();
    private static final MethodHandle OPEN = newTarget();
    private static final Gate EVER_CLOSED = new Gate(CLOSED);

    /** The runtime's object for the method. Until the first call it is this gate. */
    Object site = this;
    Runnable counter;
    int placeOnHeap;

    Gate() {
        super(OPEN);
    }

    private Gate(MethodHandle target) {
        super(target);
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
            // C2 leaves out a branch that was never taken. The first muting would then throw the probes' code
            // away, and among many threads it takes seconds to get that again.
            Prf.exit(Prf.pass(EVER_CLOSED, null), 0);
        }
        MethodHandle target = state == GateState.OPEN       ? OPEN
                              : state == GateState.COUNTING ? COUNTING
                                                            : CLOSED;
        if (getTarget() != target) {
            setTarget(target);
        }
    }
}
