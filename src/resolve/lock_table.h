/* The methods of java.util.concurrent that take, give up or wait on a lock, and what monitors do. */
#ifndef RESOLVE_LOCK_TABLE_H
#define RESOLVE_LOCK_TABLE_H

#include "classfile/pool.h"
#include "runtime_contract.h"

enum { LOCK_EVENT_BLOCKED = 0x9f00, LOCK_EVENT_WAITING = 0x9f02 };

typedef struct LockCall {
    const char *type; /* that declares it; NULL for any */
    const char *name;
    const char *descriptor; /* or its beginning */
    LockAction action;
    LockSide side;
} LockCall;

extern const LockCall LOCK_BLOCK, LOCK_BIN_BLOCK, LOCK_QUEUE_CALL, LOCK_SYNCHRONIZED_CALL,
    LOCK_SYNCHRONIZED_METHOD, LOCK_SYNCHRONIZED_STATIC_METHOD;

/* The next row after `previous` (NULL at first) for a method of that name and descriptor, or NULL. */
const LockCall *lock_table_next(MemberRef method, const LockCall *previous);
bool lock_table_has_type(Span type);

/* A probe's description up to its site. `is_inside` if the probe is in the body of `method`. */
const char *lock_call_head(const LockCall *call, MemberRef method, bool is_inside, Arena *arena);

#endif
