package prfruntime.lock;

/**
 * The JVM takes a synchronized method's monitor before the method's first instruction, so only the caller can
 * tell when the attempt began. It leaves that time with its thread, for the method to pick up.
 */
final class SynchronizedCalls {
    /**
     * After so many misses, a call site is taken to reach no synchronized method. One that does reach it
     * misses only a few times, when linking runs other probes first.
     */
    private static final int MOST_MISSES = 100;

    /** A cache of the call sites that have missed, by site and receiver class. */
    private final CallSite[] callSites = new CallSite[1024];

    private static final class CallSite {
        final String call;
        final String receiverClass;
        int misses;

        CallSite(String call, String receiverClass) {
            this.call = call;
            this.receiverClass = receiverClass;
        }
    }

    /** The receiver's class decides which method runs. Its name keeps no class loader alive. */
    private static String classOf(Object receiver) {
        return receiver == null ? null : receiver.getClass().getName();
    }

    private int placeOf(String call, String receiverClass) {
        return (call.hashCode() + receiverClass.hashCode()) & (callSites.length - 1);
    }

    /** Tells whether the call is known to reach no synchronized method, and so needs no clock. */
    boolean isUnsynchronized(Object receiver, String call) {
        String receiverClass = classOf(receiver);
        CallSite known = receiver == null ? null : find(call, receiverClass);
        return known != null && known.misses >= MOST_MISSES;
    }

    private CallSite find(String call, String receiverClass) {
        CallSite known = callSites[placeOf(call, receiverClass)];
        return known != null && known.call == call && known.receiverClass == receiverClass ? known : null;
    }

    private void noteMiss(String call, String receiverClass) {
        CallSite known = find(call, receiverClass);
        if (known == null) {
            callSites[placeOf(call, receiverClass)] = known = new CallSite(call, receiverClass);
        }
        known.misses++;
    }

    /** The thread is about to make a call. If no method took the start of its last one, that has missed. */
    void noteCall(ProfiledThread thread, Object receiver, String call) {
        if (thread.callStart != 0 && thread.receiverClass != null) {
            noteMiss(thread.call, thread.receiverClass);
        }
        String receiverClass = classOf(receiver);
        if (thread.call != call || thread.receiverClass != receiverClass) {
            thread.call = call;
            thread.callee = null;
            thread.receiverClass = receiverClass;
        }
        thread.callStart = System.nanoTime() | 1;
    }

    /** Gives the time at which the call of that method began, or 0 if its caller has no probe. */
    long takeStart(ProfiledThread thread, Object receiver, String method) {
        long start = thread.callStart;
        if (start == 0 || thread.receiverClass != classOf(receiver)) {
            return 0;
        }
        if (thread.callee != method) {
            if (!Point.haveSameSignature(thread.call, method)) {
                return 0;
            }
            thread.callee = method;
        }
        thread.callStart = 0;
        return start;
    }
}
