package prfruntime.lock;

import java.util.HashMap;
import prfruntime.call.Frame;
import prfruntime.call.Recorder;
import prfruntime.contract.PointKey;
import prfruntime.contract.Trait;
import prfruntime.point.PointKeys;

/**
 * Makes a delay a call, which trees and timelines show. Each lock and site is one more method to the
 * recorder, so later ones are named only by their class, and at last not at all. See docs/trace-format.md
 * for the form.
 */
final class DelayEvents {
    private static final String BLOCKED =
        PointKeys.head('A', 0x9f00, 0x9f01, "lock", "blocked on", Trait.BLOCKED);
    private static final String WAITING = PointKeys.head('A', 0x9f02, 0x9f03, "lock", "waiting on", 0);
    /** The most bytes that a method takes of the trace. */
    private static final int PROBE_COST = 2048;

    private final Recorder recorder;
    private final PointKeys keys;
    /** The probes that name only a class. */
    private final HashMap<String, String> ofClasses = new HashMap<>();
    private final int mostOfEach = Math.max(8, SpaceBudget.whole() / 4 / PROBE_COST);
    /** The number of probes that name a single lock. */
    private int ofLocks;

    DelayEvents(Recorder recorder) {
        this.recorder = recorder;
        keys = new PointKeys(recorder.catalog);
    }

    Frame enter(Operation attempt, boolean isWait) {
        ProfiledLock lock = attempt.lock.reportedAs();
        String probe;
        synchronized (lock) {
            probe = lock.probes == null ? null : lock.probes.get(attempt.point);
        }
        if (probe == null) {
            String head = isWait ? WAITING : BLOCKED;
            keys.declare(head, isWait ? 0 : Trait.BLOCKED);
            probe = describe(lock, attempt.point, head);
            synchronized (lock) {
                lock.probes = lock.probes != null ? lock.probes : new HashMap<>(2);
                lock.probes.put(attempt.point, probe);
            }
        }
        return recorder.enterSince(probe, attempt.start);
    }

    private synchronized String describe(ProfiledLock lock, String point, String head) {
        LockState state = lock.state;
        boolean isNamed = lock.row != 0 && ofLocks < mostOfEach;
        String name = state.family.isEmpty() ? "" : state.family + "@" + (isNamed ? state.key : "*") + " ";
        String probe = head + Point.site(point) + "\n" + name + state.type;
        if (isNamed) {
            ofLocks++;
            return probe.intern();
        }
        if (ofClasses.size() < mostOfEach && !ofClasses.containsKey(probe)) {
            ofClasses.put(probe, probe.intern());
        }
        return ofClasses.getOrDefault(probe, (head + "\n" + PointKey.OTHER_TEXT).intern());
    }
}
