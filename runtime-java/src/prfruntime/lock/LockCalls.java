package prfruntime.lock;

/**
 * The JVM takes a synchronized method's monitor before the method's first instruction, so only the caller can
 * tell when the attempt began. It leaves that time with its thread, for the method to pick up.
 */
final class LockCalls {
    /** A call also misses its method if linking it runs other probes first. That happens only a few times. */
    private static final int PLAIN_FROM = 100;

    /** Calls that turned out to reach no synchronized method, and so need no clock. */
    private final Plain[] plain = new Plain[1024];

    private static final class Plain {
        final String call;
        final String receiverClass;
        int misses;

        Plain(String call, String receiverClass) {
            this.call = call;
            this.receiverClass = receiverClass;
        }
    }

    LockCalls() {
        plain[0] = new Plain("", ""); // Loads the class.
    }

    /** The class and the call decide which method runs. The name keeps no class loader alive. */
    private static String classOf(Object receiver) {
        return receiver == null ? null : receiver.getClass().getName();
    }

    private int placeOf(String call, String receiverClass) {
        return (call.hashCode() + receiverClass.hashCode()) & (plain.length - 1);
    }

    boolean isPlain(Object receiver, String call) {
        String receiverClass = classOf(receiver);
        Plain known = receiver == null ? null : find(call, receiverClass);
        return known != null && known.misses >= PLAIN_FROM;
    }

    private Plain find(String call, String receiverClass) {
        Plain known = plain[placeOf(call, receiverClass)];
        return known != null && known.call == call && known.receiverClass == receiverClass ? known : null;
    }

    private void noteMiss(String call, String receiverClass) {
        Plain known = find(call, receiverClass);
        if (known == null) {
            plain[placeOf(call, receiverClass)] = known = new Plain(call, receiverClass);
        }
        known.misses++;
    }

    void announce(LockThread me, Object receiver, String call) {
        if (me.callStart != 0 && me.receiverClass != null) {
            noteMiss(me.call, me.receiverClass);
        }
        String receiverClass = classOf(receiver);
        if (me.call != call || me.receiverClass != receiverClass) {
            me.call = call;
            me.called = null;
            me.receiverClass = receiverClass;
        }
        me.callStart = System.nanoTime() | 1;
    }

    /** When the call of that method began, or 0 if its caller has no probe. */
    long take(LockThread me, Object receiver, String method) {
        long start = me.callStart;
        if (start == 0 || me.receiverClass != classOf(receiver)) {
            return 0;
        }
        if (me.called != method) {
            if (!LockPoint.haveSameSignature(me.call, method)) {
                return 0;
            }
            me.called = method;
        }
        me.callStart = 0;
        return start;
    }
}
