package prfruntime.v1;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import prfruntime.contract.Part;
import prfruntime.util.Errand;
import prfruntime.util.Notices;
import prfruntime.util.Warning;

/** Starts a part of the runtime from this copy's code. If no host is in sight, this copy becomes one. */
final class Startup extends Errand implements Function<String, Map<String, byte[]>> {
    /** It is interned, so every copy has the same object. */
    private static final String LOCK = "prf.hosts.lock";
    private static final String JDK_PATCH = "java.util.concurrent.locks.PrfPatch";

    private static Startup newest;

    private final String part;
    private final Startup older;
    private volatile boolean isBound;

    Startup(String part, Startup older) {
        super(USUAL_PATIENCE_NANOS);
        this.part = part;
        this.older = older;
    }

    /** Tells whether the part's probes are bound. If they are not in time, the call counts as missed. */
    static boolean await(String part) {
        Startup startup = of(part);
        if (startup.await() && startup.isBound) {
            return true;
        }
        if (!startup.isOwnWork()) {
            Prf.countMissed(1);
        }
        return false;
    }

    private static synchronized Startup of(String part) {
        for (Startup startup = newest; startup != null; startup = startup.older) {
            if (startup.part.equals(part)) {
                return startup;
            }
        }
        return newest = new Startup(part, newest);
    }

    @Override
    protected void work() {
        while (Prf.runtime == null) {
            List<String> hosts = Notices.read(Prf.HOSTS);
            Object found = Prf.findHost(hosts);
            Prf.adopt(found != null ? found : findJdkPatch());
            if (Prf.runtime == null) {
                becomeHostUnlessOvertaken(hosts);
            }
        }
        Prf.isOff = !Prf.bind(Part.CORE, this);
        isBound = !Prf.isOff && Prf.bind(part, this);
    }

    @Override
    protected void fail(Throwable cause) {
        Prf.isOff = !Prf.isCoreBound();
        Warning.print(Prf.isOff ? "tracing is off" : "the " + part + " probes are off", cause);
    }

    /** Gives a part's code. A host that has the part does not ask, and the code is then never loaded. */
    @Override
    public Map<String, byte[]> apply(String wanted) {
        try {
            return PackedParts.classesOf(wanted);
        } catch (IOException damaged) {
            throw new IllegalStateException(damaged);
        }
    }

    /** Asking the patch starts it, so an agent's copy cannot come first and count each lock again. */
    private static Object findJdkPatch() {
        try {
            Object found = Prf.runtimeOf(Class.forName(JDK_PATCH, false, null));
            if (found == null) {
                Warning.print("another build of prfinstrument made the JDK patch, so it records apart and "
                              + "locks may count twice; make the patch again");
            }
            return found;
        } catch (ClassNotFoundException unpatched) {
            return null;
        }
    }

    private static void becomeHostUnlessOvertaken(List<String> hosts) {
        // Classes load outside the lock, which a probe inside a class loader may be waiting for.
        Object loader = new PartLoader();
        // This also does the reflection that another copy's probe would do, perhaps on a full stack.
        Host host = Host.class.getEnumConstants()[0];
        synchronized (LOCK) {
            if (hosts.equals(Notices.read(Prf.HOSTS))) {
                Prf.adopt(loader);
                host.notice = Notices.post(Prf.HOSTS, Host.class.getName());
            }
        }
    }
}
