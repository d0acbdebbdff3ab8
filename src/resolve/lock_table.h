/* The methods of java.util.concurrent that take, give up or wait on a lock, and what monitors do. */
#ifndef RESOLVE_LOCK_TABLE_H
#define RESOLVE_LOCK_TABLE_H

#include "classfile/pool.h"

enum { LOCK_EVENT_BLOCKED = 0x9f00, LOCK_EVENT_WAITING = 0x9f02 };

/* The letters are those of LockPoint.java. */
typedef enum {
    LOCK_ENTER = 'm',
    LOCK_EXIT = 'M',
    LOCK_ENTER_BIN = 'b', /* of a ConcurrentHashMap */
    LOCK_EXIT_BIN = 'B',
    LOCK_CALL = 'c', /* of what may be a synchronized method */
    LOCK_METHOD = 's',
    LOCK_STATIC_METHOD = 'S',
    LOCK_WAIT = 'w',
    LOCK_ACQUIRE = 'a',
    LOCK_TRY = 't', /* without waiting */
    LOCK_RELEASE = 'r',
    LOCK_AWAIT = 'W',
    LOCK_VIEW = 'v', /* gives a side or a condition of the lock */
    LOCK_CREATE = 'n',
    LOCK_UPGRADE = 'u',
    LOCK_DOWNGRADE = 'd',
    LOCK_DROP = 'o',  /* gives up whichever side it has */
    LOCK_QUEUE = 'q', /* joins a synchronizer's queue */
    LOCK_SHARED_QUEUE = 'Q',
} LockAction;

typedef struct LockCall {
    const char *type; /* that declares it; NULL for any */
    const char *name;
    const char *descriptor; /* or its beginning */
    LockAction action;
    char side; /* read, write, either, condition, or - */
} LockCall;

extern const LockCall LOCK_BLOCK, LOCK_BIN_BLOCK, LOCK_QUEUE_CALL, LOCK_SYNCHRONIZED_CALL,
    LOCK_SYNCHRONIZED_METHOD, LOCK_SYNCHRONIZED_STATIC_METHOD;

/* The next row after `previous` (NULL at first) for a method of that name and descriptor, or NULL. */
const LockCall *lock_table_next(MemberRef method, const LockCall *previous);
bool lock_table_has_type(Span type);

/* A probe's description up to its site. `is_inside` if the probe is in the body of `method`. */
const char *lock_call_head(const LockCall *call, MemberRef method, bool is_inside, Arena *arena);

#endif
