package prfruntime.lock;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.PrfPatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import prfruntime.call.Recorder;
import prfruntime.call.Token;
import prfruntime.contract.LockAction;
import prfruntime.contract.LockKind;
import prfruntime.util.Types;

/**
 * The lock profiler under the JDK patch. The JDK's locks have probes inside, and only those count. A probe at
 * a call of one just says where that call is.
 */
public final class PatchedProfiler extends LockProfiler {
    public PatchedProfiler(Recorder recorder) throws IOException {
        super(recorder);
    }

    public Token enterBin(Object bin, Object map, String point) {
        try {
            ProfiledThread thread = isOff() ? null : ProfiledThread.current();
            if (thread == null || thread.isIgnored) {
                return null;
            }
            int hash = System.identityHashCode(bin);
            Operation attempt = open(thread, index.lockOf(thread, map, true), LockAction.ENTER_BIN, point);
            attempt.bin = hash;
            attempt.start = System.nanoTime();
            return attempt;
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            countMissed();
            return null;
        }
    }

    @Override
    void create(ProfiledThread thread, Object target, String point) {
        if (!Point.isInside(point)) {
            noteCreation(thread, target, point);
        } else if (stacks.creationDepth > 0) {
            noteCreation(thread, target, null);
        }
    }

    @Override
    Operation operate(ProfiledThread thread, Object target, char action, String point) {
        if (action == LockAction.QUEUE || action == LockAction.SHARED_QUEUE) {
            return queue(thread, (AbstractOwnableSynchronizer)target, action, point);
        }
        if (Point.isInside(point)) {
            return operateInside(thread, target, action, point);
        }
        if (action != LockAction.VIEW && action != LockAction.EXIT_BIN && hasProbes(target)) {
            thread.callSite = point;
            return null;
        }
        Operation attempt =
            super.operate(thread, target, action == LockAction.EXIT_BIN ? LockAction.RELEASE : action, point);
        if (attempt != null && attempt.lock.kind == LockKind.CUSTOM && action == LockAction.ACQUIRE) {
            thread.customAttempt = attempt;
        }
        return attempt;
    }

    private static boolean hasProbes(Object target) {
        return target instanceof ReentrantLock || target instanceof ReentrantReadWriteLock.ReadLock ||
            target instanceof ReentrantReadWriteLock.WriteLock || target instanceof StampedLock ||
            target instanceof Semaphore || target instanceof CountDownLatch ||
            Types.isOfJdk(target.getClass());
    }

    /** A StampedLock's methods call each other, and only the outermost counts. */
    private Operation operateInside(ProfiledThread thread, Object target, char action, String point) {
        String call = thread.callSite;
        if (call != null) {
            thread.callSite = null;
        }
        ProfiledLock lock = index.lockOf(thread, target, action != LockAction.RELEASE);
        if (lock == null || thread.insideLock == lock.state) {
            return null;
        }
        boolean hasCallSite = call != null && Point.action(call) == action;
        Operation attempt = operate(thread, lock, target, action, point, hasCallSite ? call : point);
        if (target instanceof StampedLock) {
            attempt =
                attempt != null ? attempt : new Operation(this, thread, lock, LockAction.RELEASE, point);
            thread.insideLock = lock.state;
        }
        return attempt;
    }

    /** The thread is about to join the queue of a synchronizer, so it has found that taken. */
    private Operation queue(ProfiledThread thread, AbstractOwnableSynchronizer synchronizer, char action,
                            String point) {
        if (Types.isOfJdk(synchronizer.getClass())) {
            return null;
        }
        Operation custom = thread.customAttempt;
        if (custom != null) {
            if (!custom.foundTaken) {
                delays.beginBlocked(custom);
            }
            return null;
        }
        ProfiledLock lock = index.lockOf(thread, synchronizer, true);
        if (action == LockAction.SHARED_QUEUE) {
            return await(thread, lock, point); // The synchronizer may be a latch, so this is no contention.
        }
        Operation attempt = open(thread, lock, action, point);
        attempt.start = System.nanoTime();
        Thread owner = PrfPatch.ownerOf(synchronizer);
        attempt.owner = owner == null ? null : owner.getName();
        delays.beginBlocked(attempt);
        return attempt;
    }
}
