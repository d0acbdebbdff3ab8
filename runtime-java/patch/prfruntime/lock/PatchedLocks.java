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
import prfruntime.util.Types;

/**
 * The lock profiler under the JDK patch. The JDK's locks have probes inside, and only those count. A probe at
 * a call of one just says where that call is.
 */
public final class PatchedLocks extends Locks {
    public PatchedLocks(Recorder recorder) throws IOException {
        super(recorder);
    }

    public Token enterBin(Object bin, Object map, String point) {
        try {
            LockThread me = isOff() ? null : LockThread.current();
            if (me == null || me.isBusy) {
                return null;
            }
            int hash = System.identityHashCode(bin);
            LockAttempt attempt = open(me, directory.lock(me, map, true), LockPoint.ENTER_BIN, point);
            attempt.bin = hash;
            attempt.start = System.nanoTime();
            return attempt;
        } catch (VirtualMachineError | LinkageError | RuntimeException failure) {
            miss();
            return null;
        }
    }

    @Override
    void create(LockThread me, Object lock, String point) {
        if (!LockPoint.isInside(point)) {
            noteCreation(me, lock, point);
        } else if (stacks.creationDepth > 0) {
            noteCreation(me, lock, null);
        }
    }

    @Override
    LockAttempt operate(LockThread me, Object lock, char action, String point) {
        if (action == LockPoint.QUEUE || action == LockPoint.SHARED_QUEUE) {
            return queue(me, (AbstractOwnableSynchronizer)lock, action, point);
        }
        if (LockPoint.isInside(point)) {
            return operateInside(me, lock, action, point);
        }
        if (action != LockPoint.VIEW && action != LockPoint.EXIT_BIN && hasProbes(lock)) {
            me.announced = point;
            return null;
        }
        LockAttempt attempt =
            super.operate(me, lock, action == LockPoint.EXIT_BIN ? LockPoint.RELEASE : action, point);
        if (attempt != null && attempt.account.kind == LockAccount.CUSTOM && action == LockPoint.ACQUIRE) {
            me.custom = attempt;
        }
        return attempt;
    }

    private static boolean hasProbes(Object lock) {
        return lock instanceof ReentrantLock || lock instanceof ReentrantReadWriteLock.ReadLock ||
            lock instanceof ReentrantReadWriteLock.WriteLock || lock instanceof StampedLock ||
            lock instanceof Semaphore || lock instanceof CountDownLatch || Types.isOfJdk(lock.getClass());
    }

    /** A StampedLock's methods call each other, and only the outermost counts. */
    private LockAttempt operateInside(LockThread me, Object lock, char action, String point) {
        String call = me.announced;
        if (call != null) {
            me.announced = null;
        }
        LockAccount account = directory.lock(me, lock, action != LockPoint.RELEASE);
        if (account == null || me.inside == account.state) {
            return null;
        }
        boolean isAnnounced = call != null && LockPoint.action(call) == action;
        LockAttempt attempt = operate(me, account, lock, action, point, isAnnounced ? call : point);
        if (lock instanceof StampedLock) {
            attempt =
                attempt != null ? attempt : new LockAttempt(this, me, account, LockPoint.RELEASE, point);
            me.inside = account.state;
        }
        return attempt;
    }

    /** The thread is about to join the queue of a synchronizer, so it has found that taken. */
    private LockAttempt queue(LockThread me, AbstractOwnableSynchronizer synchronizer, char action,
                              String point) {
        if (Types.isOfJdk(synchronizer.getClass())) {
            return null;
        }
        LockAttempt custom = me.custom;
        if (custom != null) {
            if (!custom.foundTaken) {
                delays.beginBlocked(custom);
            }
            return null;
        }
        LockAccount account = directory.lock(me, synchronizer, true);
        if (action == LockPoint.SHARED_QUEUE) {
            return await(me, account, point); // It may be a latch, for all we know.
        }
        LockAttempt attempt = open(me, account, action, point);
        attempt.start = System.nanoTime();
        Thread owner = PrfPatch.ownerOf(synchronizer);
        attempt.owner = owner == null ? null : owner.getName();
        delays.beginBlocked(attempt);
        return attempt;
    }
}
