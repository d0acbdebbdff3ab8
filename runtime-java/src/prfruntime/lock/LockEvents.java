package prfruntime.lock;

import java.util.HashMap;
import prfruntime.call.Frame;
import prfruntime.call.Recorder;
import prfruntime.contract.PointKey;
import prfruntime.contract.Trait;
import prfruntime.file.PointKeys;

/**
 * Makes a delay a call, which trees and timelines show. Each lock and site is one more method to the
 * recorder, so later ones are named only by their class, and at last not at all. See docs/trace-format.md
 * for the form.
 */
final class LockEvents {
    private static final String BLOCKED =
        PointKeys.head('A', 0x9f00, 0x9f01, "lock", "blocked on", Trait.BLOCKED);
    private static final String WAITING = PointKeys.head('A', 0x9f02, 0x9f03, "lock", "waiting on", 0);
    /** What a method takes of the trace, at most. */
    private static final int PROBE_COST = 2048;

    private final Recorder recorder;
    private final PointKeys keys;
    private final HashMap<String, String> ofClasses = new HashMap<>();
    private final int mostOfEach = Math.max(8, LockRoom.whole() / 4 / PROBE_COST);
    private int ofLocks;

    LockEvents(Recorder recorder) {
        this.recorder = recorder;
        keys = new PointKeys(recorder.catalog);
    }

    Frame enter(LockAttempt attempt, boolean isWait) {
        LockAccount account = attempt.account.shown();
        String probe;
        synchronized (account) {
            probe = account.probes == null ? null : account.probes.get(attempt.point);
        }
        if (probe == null) {
            String head = isWait ? WAITING : BLOCKED;
            keys.declare(head, isWait ? 0 : Trait.BLOCKED);
            probe = describe(account, attempt.point, head);
            synchronized (account) {
                account.probes = account.probes != null ? account.probes : new HashMap<>(2);
                account.probes.put(attempt.point, probe);
            }
        }
        return recorder.enterSince(probe, attempt.start);
    }

    private synchronized String describe(LockAccount account, String point, String head) {
        LockState state = account.state;
        boolean isNamed = account.row != 0 && ofLocks < mostOfEach;
        String name = state.family.isEmpty() ? "" : state.family + "@" + (isNamed ? state.key : "*") + " ";
        String probe = head + LockPoint.site(point) + "\n" + name + state.type;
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
