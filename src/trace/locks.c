#include "trace/locks.h"

#include "trace/format.h"

#include <inttypes.h>

typedef struct LockKey {
    unsigned kind;
    const char *text;
    uint32_t first, second;
    Lock *sides;
} LockKey;

void lock_totals_add(LockTotals *sum, const LockTotals *more) {
    tally_add(&sum->contention, more->contention);
    tally_add(&sum->waits, more->waits);
    tally_add(&sum->stalls, more->stalls);
    tally_add(&sum->holds, more->holds);
    sum->ended += more->ended;
    sum->reentries += more->reentries;
    sum->failed += more->failed;
    sum->interrupted += more->interrupted;
    sum->unmeasured += more->unmeasured;
}

LockKey *lock_key_create(Trace *trace, unsigned kind, Span text, uint32_t first, uint32_t second) {
    if (kind != KEY_LOCK && kind != KEY_STACK && kind != KEY_CONTENTION) {
        return NULL;
    }
    LockKey *key = ARENA_NEW(&trace->arena, LockKey, 1);
    *key = (LockKey){kind, trace_text(trace, text), first, second, NULL};
    return key;
}

static LockKey *key_of(const Run *run, uint32_t id, unsigned kind) {
    LockKey *key = run_key(run, id).lock;
    return key && key->kind == kind ? key : NULL;
}

static const char *stack_of(const Run *run, uint32_t id) {
    const LockKey *key = key_of(run, id, KEY_STACK);
    return key ? key->text : "";
}

static const char *take_line(Trace *trace, Span *rest) {
    return arena_string(&trace->arena, span_take_until(rest, '\n'));
}

static const char *kind_name(uint64_t letter) {
    static const char *const names['z'] = {
        ['m'] = "monitor", ['l'] = "lock",      ['r'] = "read", ['w'] = "write",  ['s'] = "semaphore",
        ['a'] = "latch",   ['c'] = "condition", ['b'] = "map",  ['x'] = "custom", ['q'] = "synchronizer"};
    return letter < COUNT_OF(names) && names[letter] ? names[letter] : "other";
}

static Lock *side_of(Trace *trace, const Run *run, uint32_t id, uint64_t letter) {
    LockKey *key = key_of(run, id, KEY_LOCK);
    Lock *lock = key ? key->sides : NULL;
    while (lock && strcmp(lock->kind, kind_name(letter)) != 0) {
        lock = lock->other_side;
    }
    if (lock || !key) {
        return lock;
    }
    Span rest = span_of(key->text);
    Span family = span_take_until(&rest, '\n');
    lock = ARENA_NEW(&trace->arena, Lock, 1);
    *lock = (Lock){.run = run,
                   .number = id,
                   .is_pool = span_ends_with(family, "*"),
                   .kind = kind_name(letter),
                   .creation_stack = stack_of(run, key->first),
                   .other_side = key->sides};
    family.size -= lock->is_pool;
    lock->name = family.size == 0 ? "(other)"
                 : lock->is_pool  ? arena_printf(&trace->arena, "%.*s@*", SPAN_ARG(family))
                                  : arena_printf(&trace->arena, "%.*s@%" PRIu32, SPAN_ARG(family), id);
    lock->class_name = take_line(trace, &rest);
    lock->created_at = take_line(trace, &rest);
    lock->first_used_at = take_line(trace, &rest);
    ARENA_PUSH(&trace->arena, &trace->locks, lock);
    return key->sides = lock;
}

static Tally take_tally(Cursor *record) {
    uint64_t count = cursor_le64(record);
    return (Tally){count, cursor_le64(record)};
}

void locks_read_row(Trace *trace, const Run *run, uint32_t id, Cursor *record) {
    Lock *lock = side_of(trace, run, id, cursor_le64(record));
    LockTotals row = {0};
    row.holds.count = cursor_le64(record);
    row.ended = cursor_le64(record);
    row.holds.time = cursor_le64(record);
    row.reentries = cursor_le64(record);
    row.unmeasured = cursor_le64(record);
    row.failed = cursor_le64(record);
    row.interrupted = cursor_le64(record);
    row.contention = take_tally(record);
    row.waits = take_tally(record);
    row.stalls = take_tally(record);
    if (lock) {
        lock_totals_add(&lock->totals, &row);
    }
}

void locks_read_contention(Trace *trace, const Run *run, uint32_t id, Cursor *record) {
    const LockKey *key = key_of(run, id, KEY_CONTENTION);
    Contention contention = {.delay = take_tally(record)};
    Lock *lock =
        key && contention.delay.count ? side_of(trace, run, key->first, (uint8_t)key->text[0]) : NULL;
    if (!lock) {
        return;
    }
    Span rest = span_of(key->text);
    span_take_until(&rest, '\n');
    contention.site = take_line(trace, &rest);
    contention.waiter = take_line(trace, &rest);
    contention.holder = take_line(trace, &rest);
    contention.holder_site = take_line(trace, &rest);
    contention.bin = take_line(trace, &rest);
    contention.stack = stack_of(run, key->second);
    if (!*contention.site) { /* Its probe was inside the lock. */
        contention.site =
            take_line(trace, &(Span){(const uint8_t *)contention.stack, strlen(contention.stack)});
    }
    ARENA_PUSH(&trace->arena, &lock->contentions, contention);
}
