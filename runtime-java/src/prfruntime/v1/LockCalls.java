package prfruntime.v1;

/**
 * The JVM takes a synchronized method's monitor before the method's first instruction, so only the caller can
 * tell when the attempt began. It leaves that time with its thread, for the method to pick up.
 */
final class LockCalls {
    /** Calls that turned out to reach no synchronized method, and so need no clock. */
    private final Plain[] plain = new Plain[1024];

    private static final class Plain {
        final String call;
        final String receiverClass;

        Plain(String call, String receiverClass) {
            this.call = call;
            this.receiverClass = receiverClass;
        }
    }

    LockCalls() {
        plain[0] = new Plain("", ""); // Loads the class.
    }

    /** The class and the signature decide which method runs. The name keeps no class loader alive. */
    private static String classOf(Object receiver) {
        return receiver == null ? null : receiver.getClass().getName();
    }

    private int placeOf(String call, String receiverClass) {
        return (call.hashCode() + receiverClass.hashCode()) & (plain.length - 1);
    }

    boolean isPlain(Object receiver, String call) {
        String receiverClass = classOf(receiver);
        Plain known = receiver == null ? null : plain[placeOf(call, receiverClass)];
        return known != null && known.call == call && known.receiverClass == receiverClass;
    }

    void announce(LockThread me, Object receiver, String call) {
        if (me.callStart != 0 && me.receiverClass != null) {
            plain[placeOf(me.call, me.receiverClass)] = new Plain(me.call, me.receiverClass);
        }
        String receiverClass = classOf(receiver);
        if (me.call != call || me.receiverClass != receiverClass) {
            me.call = call;
            me.receiverClass = receiverClass;
        }
        me.callStart = System.nanoTime() | 1;
    }

    /** When the call of that method began, or 0 if its caller has no probe. */
    long take(LockThread me, Object receiver, String method) {
        long start = me.callStart;
        if (start == 0 || me.receiverClass != classOf(receiver) ||
            !LockPoint.haveSameSignature(me.call, method)) {
            return 0;
        }
        me.callStart = 0;
        return start;
    }
}
