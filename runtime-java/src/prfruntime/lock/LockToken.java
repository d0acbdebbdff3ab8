package prfruntime.lock;

import prfruntime.call.Token;

/** What a lock probe gives to the rewritten method. */
public abstract class LockToken extends Token {
    LockToken() {}

    /** The operation, or the synchronized method, has returned. */
    public abstract void complete(boolean gotLock);

    @Override
    public final void exit(int line) {
        complete(true);
    }
}
