#include "resolve/lock_table.h"

#define LOCKS "java/util/concurrent/locks/"
#define LOCK LOCKS "Lock"
#define READ_WRITE LOCKS "ReadWriteLock"
#define STAMPED LOCKS "StampedLock"
#define CONDITION LOCKS "Condition"
#define SEMAPHORE "java/util/concurrent/Semaphore"
#define LATCH "java/util/concurrent/CountDownLatch"
#define TIMEOUT "JLjava/util/concurrent/TimeUnit;)"

const LockCall LOCK_BLOCK = {.action = LOCK_ENTER, .side = '-'};
const LockCall LOCK_BIN_BLOCK = {.action = LOCK_ENTER_BIN, .side = '-'};
const LockCall LOCK_QUEUE_CALL = {.action = LOCK_QUEUE, .side = '-'};
const LockCall LOCK_SYNCHRONIZED_CALL = {.action = LOCK_CALL, .side = '-'};
const LockCall LOCK_SYNCHRONIZED_METHOD = {.action = LOCK_METHOD, .side = '-'};
const LockCall LOCK_SYNCHRONIZED_STATIC_METHOD = {.action = LOCK_STATIC_METHOD, .side = '-'};

static const LockCall ROWS[] = {
    {NULL, "wait", "()V", LOCK_WAIT, '-'},
    {NULL, "wait", "(J)V", LOCK_WAIT, '-'},
    {NULL, "wait", "(JI)V", LOCK_WAIT, '-'},

    {LOCK, "lock", "()V", LOCK_ACQUIRE, '-'},
    {LOCK, "lockInterruptibly", "()V", LOCK_ACQUIRE, '-'},
    {LOCK, "tryLock", "()Z", LOCK_TRY, '-'},
    {LOCK, "tryLock", "(" TIMEOUT "Z", LOCK_ACQUIRE, '-'},
    {LOCK, "unlock", "()V", LOCK_RELEASE, '-'},
    {LOCK, "newCondition", "()L", LOCK_VIEW, 'c'},
    {READ_WRITE, "readLock", "()L", LOCK_VIEW, 'r'},
    {READ_WRITE, "writeLock", "()L", LOCK_VIEW, 'w'},

    {CONDITION, "await", "()V", LOCK_AWAIT, '-'},
    {CONDITION, "await", "(" TIMEOUT "Z", LOCK_AWAIT, '-'},
    {CONDITION, "awaitNanos", "(J)J", LOCK_AWAIT, '-'},
    {CONDITION, "awaitUninterruptibly", "()V", LOCK_AWAIT, '-'},
    {CONDITION, "awaitUntil", "(Ljava/util/Date;)Z", LOCK_AWAIT, '-'},
    {LATCH, "await", "()V", LOCK_AWAIT, '-'},
    {LATCH, "await", "(" TIMEOUT "Z", LOCK_AWAIT, '-'},

    {SEMAPHORE, "acquire", "()V", LOCK_ACQUIRE, '-'},
    {SEMAPHORE, "acquire", "(I)V", LOCK_ACQUIRE, '-'},
    {SEMAPHORE, "acquireUninterruptibly", "()V", LOCK_ACQUIRE, '-'},
    {SEMAPHORE, "acquireUninterruptibly", "(I)V", LOCK_ACQUIRE, '-'},
    {SEMAPHORE, "tryAcquire", "()Z", LOCK_TRY, '-'},
    {SEMAPHORE, "tryAcquire", "(I)Z", LOCK_TRY, '-'},
    {SEMAPHORE, "tryAcquire", "(" TIMEOUT "Z", LOCK_ACQUIRE, '-'},
    {SEMAPHORE, "tryAcquire", "(I" TIMEOUT "Z", LOCK_ACQUIRE, '-'},
    {SEMAPHORE, "release", "()V", LOCK_RELEASE, '-'},
    {SEMAPHORE, "release", "(I)V", LOCK_RELEASE, '-'},

    {STAMPED, "writeLock", "()J", LOCK_ACQUIRE, 'w'},
    {STAMPED, "writeLockInterruptibly", "()J", LOCK_ACQUIRE, 'w'},
    {STAMPED, "tryWriteLock", "()J", LOCK_TRY, 'w'},
    {STAMPED, "tryWriteLock", "(" TIMEOUT "J", LOCK_ACQUIRE, 'w'},
    {STAMPED, "readLock", "()J", LOCK_ACQUIRE, 'r'},
    {STAMPED, "readLockInterruptibly", "()J", LOCK_ACQUIRE, 'r'},
    {STAMPED, "tryReadLock", "()J", LOCK_TRY, 'r'},
    {STAMPED, "tryReadLock", "(" TIMEOUT "J", LOCK_ACQUIRE, 'r'},
    {STAMPED, "unlockWrite", "(J)V", LOCK_RELEASE, 'w'},
    {STAMPED, "tryUnlockWrite", "()Z", LOCK_RELEASE, 'w'},
    {STAMPED, "unstampedUnlockWrite", "()V", LOCK_RELEASE, 'w'},
    {STAMPED, "unlockRead", "(J)V", LOCK_RELEASE, 'r'},
    {STAMPED, "tryUnlockRead", "()Z", LOCK_RELEASE, 'r'},
    {STAMPED, "unstampedUnlockRead", "()V", LOCK_RELEASE, 'r'},
    {STAMPED, "unlock", "(J)V", LOCK_RELEASE, 'e'},
    {STAMPED, "tryConvertToWriteLock", "(J)J", LOCK_UPGRADE, 'w'},
    {STAMPED, "tryConvertToReadLock", "(J)J", LOCK_DOWNGRADE, 'r'},
    {STAMPED, "tryConvertToOptimisticRead", "(J)J", LOCK_DROP, '-'},
    {STAMPED, "asReadLock", "()L", LOCK_VIEW, 'r'},
    {STAMPED, "asWriteLock", "()L", LOCK_VIEW, 'w'},
    {STAMPED, "asReadWriteLock", "()L", LOCK_VIEW, 'e'},

    {"java/lang/Object", "<init>", "()V", LOCK_CREATE, '-'},
    {LOCK, "<init>", "(", LOCK_CREATE, '-'},
    {LOCKS "ReentrantReadWriteLock", "<init>", "(", LOCK_CREATE, '-'},
    {STAMPED, "<init>", "(", LOCK_CREATE, '-'},
    {SEMAPHORE, "<init>", "(", LOCK_CREATE, '-'},
    {LATCH, "<init>", "(", LOCK_CREATE, '-'},
    {"java/util/concurrent/ConcurrentHashMap", "<init>", "(", LOCK_CREATE, '-'},
};

const LockCall *lock_table_next(MemberRef method, const LockCall *previous) {
    for (const LockCall *row = previous ? previous + 1 : ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
        /* Every callee of the input comes here, and the first letter turns most of them away. */
        if (method.name.size && method.name.data[0] == (uint8_t)row->name[0] &&
            span_is(method.name, row->name) && span_starts_with(method.descriptor, row->descriptor)) {
            return row;
        }
    }
    return NULL;
}

bool lock_table_has_type(Span type) {
    if (!span_starts_with(type, "java/util/concurrent/")) {
        return false;
    }
    for (const LockCall *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
        if (row->action != LOCK_CREATE && row->type && span_is(type, row->type)) {
            return true;
        }
    }
    return false;
}

const char *lock_call_head(const LockCall *call, MemberRef method, bool is_inside, Arena *arena) {
    if (call->action == LOCK_CALL || call->action == LOCK_METHOD || call->action == LOCK_STATIC_METHOD) {
        return arena_printf(arena, "%c-.%08x", call->action,
                            span_hash(method.name) * 31 + span_hash(method.descriptor));
    }
    return arena_printf(arena, "%c%c%c", call->action, call->side, is_inside ? '!' : '.');
}
