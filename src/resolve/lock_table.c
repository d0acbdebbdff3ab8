#include "resolve/lock_table.h"

#define LOCKS "java/util/concurrent/locks/"
#define LOCK LOCKS "Lock"
#define READ_WRITE LOCKS "ReadWriteLock"
#define STAMPED LOCKS "StampedLock"
#define CONDITION LOCKS "Condition"
#define SEMAPHORE "java/util/concurrent/Semaphore"
#define LATCH "java/util/concurrent/CountDownLatch"
#define TIMEOUT "JLjava/util/concurrent/TimeUnit;)"

const LockCall LOCK_BLOCK = {.action = LOCK_ACTION_ENTER, .side = LOCK_SIDE_NONE};
const LockCall LOCK_BIN_BLOCK = {.action = LOCK_ACTION_ENTER_BIN, .side = LOCK_SIDE_NONE};
const LockCall LOCK_QUEUE_CALL = {.action = LOCK_ACTION_QUEUE, .side = LOCK_SIDE_NONE};
const LockCall LOCK_SYNCHRONIZED_CALL = {.action = LOCK_ACTION_CALL, .side = LOCK_SIDE_NONE};
const LockCall LOCK_SYNCHRONIZED_METHOD = {.action = LOCK_ACTION_METHOD, .side = LOCK_SIDE_NONE};
const LockCall LOCK_SYNCHRONIZED_STATIC_METHOD = {.action = LOCK_ACTION_STATIC_METHOD,
                                                  .side = LOCK_SIDE_NONE};

static const LockCall ROWS[] = {
    {NULL, "wait", "()V", LOCK_ACTION_WAIT, LOCK_SIDE_NONE},
    {NULL, "wait", "(J)V", LOCK_ACTION_WAIT, LOCK_SIDE_NONE},
    {NULL, "wait", "(JI)V", LOCK_ACTION_WAIT, LOCK_SIDE_NONE},

    {LOCK, "lock", "()V", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {LOCK, "lockInterruptibly", "()V", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {LOCK, "tryLock", "()Z", LOCK_ACTION_TRY, LOCK_SIDE_NONE},
    {LOCK, "tryLock", "(" TIMEOUT "Z", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {LOCK, "unlock", "()V", LOCK_ACTION_RELEASE, LOCK_SIDE_NONE},
    {LOCK, "newCondition", "()L", LOCK_ACTION_VIEW, LOCK_SIDE_CONDITION},
    {READ_WRITE, "readLock", "()L", LOCK_ACTION_VIEW, LOCK_SIDE_READ},
    {READ_WRITE, "writeLock", "()L", LOCK_ACTION_VIEW, LOCK_SIDE_WRITE},

    {CONDITION, "await", "()V", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},
    {CONDITION, "await", "(" TIMEOUT "Z", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},
    {CONDITION, "awaitNanos", "(J)J", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},
    {CONDITION, "awaitUninterruptibly", "()V", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},
    {CONDITION, "awaitUntil", "(Ljava/util/Date;)Z", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},
    {LATCH, "await", "()V", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},
    {LATCH, "await", "(" TIMEOUT "Z", LOCK_ACTION_AWAIT, LOCK_SIDE_NONE},

    {SEMAPHORE, "acquire", "()V", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {SEMAPHORE, "acquire", "(I)V", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {SEMAPHORE, "acquireUninterruptibly", "()V", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {SEMAPHORE, "acquireUninterruptibly", "(I)V", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {SEMAPHORE, "tryAcquire", "()Z", LOCK_ACTION_TRY, LOCK_SIDE_NONE},
    {SEMAPHORE, "tryAcquire", "(I)Z", LOCK_ACTION_TRY, LOCK_SIDE_NONE},
    {SEMAPHORE, "tryAcquire", "(" TIMEOUT "Z", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {SEMAPHORE, "tryAcquire", "(I" TIMEOUT "Z", LOCK_ACTION_ACQUIRE, LOCK_SIDE_NONE},
    {SEMAPHORE, "release", "()V", LOCK_ACTION_RELEASE, LOCK_SIDE_NONE},
    {SEMAPHORE, "release", "(I)V", LOCK_ACTION_RELEASE, LOCK_SIDE_NONE},

    {STAMPED, "writeLock", "()J", LOCK_ACTION_ACQUIRE, LOCK_SIDE_WRITE},
    {STAMPED, "writeLockInterruptibly", "()J", LOCK_ACTION_ACQUIRE, LOCK_SIDE_WRITE},
    {STAMPED, "tryWriteLock", "()J", LOCK_ACTION_TRY, LOCK_SIDE_WRITE},
    {STAMPED, "tryWriteLock", "(" TIMEOUT "J", LOCK_ACTION_ACQUIRE, LOCK_SIDE_WRITE},
    {STAMPED, "readLock", "()J", LOCK_ACTION_ACQUIRE, LOCK_SIDE_READ},
    {STAMPED, "readLockInterruptibly", "()J", LOCK_ACTION_ACQUIRE, LOCK_SIDE_READ},
    {STAMPED, "tryReadLock", "()J", LOCK_ACTION_TRY, LOCK_SIDE_READ},
    {STAMPED, "tryReadLock", "(" TIMEOUT "J", LOCK_ACTION_ACQUIRE, LOCK_SIDE_READ},
    {STAMPED, "unlockWrite", "(J)V", LOCK_ACTION_RELEASE, LOCK_SIDE_WRITE},
    {STAMPED, "tryUnlockWrite", "()Z", LOCK_ACTION_RELEASE, LOCK_SIDE_WRITE},
    {STAMPED, "unstampedUnlockWrite", "()V", LOCK_ACTION_RELEASE, LOCK_SIDE_WRITE},
    {STAMPED, "unlockRead", "(J)V", LOCK_ACTION_RELEASE, LOCK_SIDE_READ},
    {STAMPED, "tryUnlockRead", "()Z", LOCK_ACTION_RELEASE, LOCK_SIDE_READ},
    {STAMPED, "unstampedUnlockRead", "()V", LOCK_ACTION_RELEASE, LOCK_SIDE_READ},
    {STAMPED, "unlock", "(J)V", LOCK_ACTION_RELEASE, LOCK_SIDE_EITHER},
    {STAMPED, "tryConvertToWriteLock", "(J)J", LOCK_ACTION_UPGRADE, LOCK_SIDE_WRITE},
    {STAMPED, "tryConvertToReadLock", "(J)J", LOCK_ACTION_DOWNGRADE, LOCK_SIDE_READ},
    {STAMPED, "tryConvertToOptimisticRead", "(J)J", LOCK_ACTION_DROP, LOCK_SIDE_NONE},
    {STAMPED, "asReadLock", "()L", LOCK_ACTION_VIEW, LOCK_SIDE_READ},
    {STAMPED, "asWriteLock", "()L", LOCK_ACTION_VIEW, LOCK_SIDE_WRITE},
    {STAMPED, "asReadWriteLock", "()L", LOCK_ACTION_VIEW, LOCK_SIDE_EITHER},

    {"java/lang/Object", "<init>", "()V", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
    {LOCK, "<init>", "(", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
    {LOCKS "ReentrantReadWriteLock", "<init>", "(", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
    {STAMPED, "<init>", "(", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
    {SEMAPHORE, "<init>", "(", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
    {LATCH, "<init>", "(", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
    {"java/util/concurrent/ConcurrentHashMap", "<init>", "(", LOCK_ACTION_CREATE, LOCK_SIDE_NONE},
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
        if (row->action != LOCK_ACTION_CREATE && row->type && span_is(type, row->type)) {
            return true;
        }
    }
    return false;
}

const char *lock_call_head(const LockCall *call, MemberRef method, bool is_inside, Arena *arena) {
    bool has_hash = call->action == LOCK_ACTION_CALL || call->action == LOCK_ACTION_METHOD ||
                    call->action == LOCK_ACTION_STATIC_METHOD;
    const char head[LOCK_HEAD_SIZE + 1] = {
        [LOCK_HEAD_ACTION_OFFSET] = (char)call->action,
        [LOCK_HEAD_SIDE_OFFSET] = (char)call->side,
        [LOCK_HEAD_PLACE_OFFSET] = is_inside && !has_hash ? LOCK_HEAD_INSIDE : LOCK_HEAD_OUTSIDE,
    };
    return has_hash ? arena_printf(arena, "%s%0*x", head, LOCK_HEAD_HASH_SIZE,
                                   span_hash(method.name) * 31 + span_hash(method.descriptor))
                    : arena_printf(arena, "%s", head);
}
