#include "trace/locks.h"

#include "runtime_contract.h"
#include "trace/format.h"

#include <inttypes.h>

typedef struct LockKey {
    unsigned kind;
    const char *text, *end; /* unless it is a stack, each line is a string */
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
    Buffer lines = {0};
    trace_append_text(&lines, text);
    for (size_t i = 0; kind != KEY_STACK && i < lines.size; i++) {
        lines.data[i] = lines.data[i] == '\n' ? '\0' : lines.data[i];
    }
    const char *kept = arena_string(&trace->arena, buffer_span(&lines));
    *key = (LockKey){kind, kept, kept + lines.size, first, second, NULL};
    buffer_finish(&lines);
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

/* Empty past the last. */
static const char *line_of(const LockKey *key, unsigned number) {
    const char *line = key->text;
    for (; number > 0 && line + strlen(line) < key->end; number--) {
        line += strlen(line) + 1;
    }
    return number ? "" : line;
}

static const char *kind_name(uint64_t letter) {
    static const char *const names[] = {
        [LOCK_KIND_MONITOR] = "monitor",     [LOCK_KIND_LOCK] = "lock",
        [LOCK_KIND_READ] = "read",           [LOCK_KIND_WRITE] = "write",
        [LOCK_KIND_SEMAPHORE] = "semaphore", [LOCK_KIND_LATCH] = "latch",
        [LOCK_KIND_CONDITION] = "condition", [LOCK_KIND_MAP] = "map",
        [LOCK_KIND_CUSTOM] = "custom",       [LOCK_KIND_SYNCHRONIZER] = "synchronizer",
    };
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
    Span family = span_of(line_of(key, 0));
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
    lock->class_name = line_of(key, 1);
    lock->created_at = line_of(key, 2);
    lock->first_used_at = line_of(key, 3);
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
    contention.site = line_of(key, 1);
    contention.thread = line_of(key, 2);
    contention.holder_site = line_of(key, 3);
    contention.bin = line_of(key, 4);
    contention.stack = stack_of(run, key->second);
    if (!*contention.site) { /* Its probe was inside the lock. */
        Span frames = span_of(contention.stack);
        contention.site = arena_string(&trace->arena, span_take_until(&frames, '\n'));
    }
    bool is_of_waiter = key->text[0] && key->text[1] == 'w';
    ARENA_PUSH(&trace->arena, is_of_waiter ? &lock->by_waiter : &lock->by_holder, contention);
}
