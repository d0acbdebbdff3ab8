#include "trace/tables.h"

#include "base/cursor.h"
#include "trace/format.h"
#include "trace/kept_calls.h"
#include "trace/locks.h"
#include "trace/paths.h"
#include "trace/statement_uses.h"

#include <libdeflate.h>

/* A method needs its traits, a failure names methods, and totals name any key. So each has its pass. */
typedef enum { PASS_TRAITS, PASS_METHODS, PASS_KEYS, PASS_TOTALS, PASS_COUNT } Pass;

typedef struct {
    Trace *trace;
    Run *run;
    uint64_t id_limit;
    Pass pass;
    bool *defined; /* by ID, also for kinds that we do not know */
    PathRecords paths;
} Loader;

static void define(Loader *loader, uint32_t id, Key key) {
    while (loader->run->keys.count <= id) {
        VEC_PUSH(&loader->run->keys, (Key){0});
    }
    loader->run->keys.items[id] = key;
    loader->defined[id] = true;
}

/* NULL for a key of another kind. */
static Method *method_of(const Loader *loader, uint32_t id) {
    return id < loader->id_limit && loader->defined[id] ? run_key(loader->run, id).method
                                                        : loader->trace->unknown;
}

static bool read_key(Loader *loader, uint32_t id, Cursor *record) {
    uint32_t checksum = cursor_le32(record);
    uint16_t kind = cursor_le16(record);
    uint16_t size = cursor_le16(record);
    uint32_t first = cursor_le32(record);
    uint32_t second = cursor_le32(record);
    Span text = cursor_take(record, size);
    if (record->failed || id >= loader->id_limit ||
        (libdeflate_crc32(0, record->bytes.data + 4, record->position - 4) ^ id) != checksum) {
        return false;
    }
    if (loader->pass == PASS_TRAITS && kind == POINT_KEY_TRAITS_KIND) {
        trace_note_traits(loader->trace, text);
    } else if (loader->pass == PASS_METHODS && kind == KEY_FRAME) {
        define(loader, id, (Key){.method = trace_frame(loader->trace, text)});
    } else if (loader->pass == PASS_METHODS && kind == KEY_METHOD) {
        Key key = trace_method(loader->trace, text);
        if (key.method) {
            key.method->is_named |= second == KEY_ID_NONE;
        }
        define(loader, id, key);
    } else if (loader->pass == PASS_METHODS) {
        define(loader, id, (Key){.lock = lock_key_create(loader->trace, kind, text, first, second)});
    } else if (loader->pass == PASS_KEYS && kind == KEY_FAILURE && method_of(loader, first)) {
        const Method *stopper = second == KEY_ID_NONE ? NULL : method_of(loader, second);
        Failure *failure = trace_failure(loader->trace, text, method_of(loader, first), stopper);
        define(loader, id, (Key){.failure = failure});
    }
    return true;
}

static void read_row(Method *method, Cursor *record) {
    Totals row = {0};
    row.total = cursor_le64(record);
    row.durations = row.total + cursor_le64(record);
    row.self = cursor_le64(record);
    row.max = cursor_le64(record);
    row.calls = cursor_le64(record);
    row.errors = cursor_le64(record);
    row.estimated = cursor_le64(record);
    row.timed = cursor_le64(record);
    row.calls += row.timed;
    row.cpu.calls = cursor_le64(record);
    row.cpu.total = cursor_le64(record);
    row.cpu.self = cursor_le64(record);
    row.cpu.waiting = cursor_le64(record);
    row.cpu.waiting_self = cursor_le64(record);
    totals_add(&method->totals, &row);
}

static bool read_page(Method *method, Cursor *record) {
    for (uint64_t bucket = cursor_le64(record); cursor_remaining(record); bucket++) {
        uint64_t count = cursor_le64(record);
        if (bucket >= HISTOGRAM_BUCKETS) {
            return false;
        }
        histogram_add(&method->totals.histogram, (unsigned)bucket, count);
        method->totals.calls += count;
        method->totals.timed += count;
    }
    return true;
}

static void read_muting(Method *method, Cursor *record) {
    cursor_le64(record); /* when it was muted */
    method->muted = true;
    method->uncounted |= cursor_le64(record) != 0;
}

static bool read_record(Loader *loader, unsigned kind, uint32_t id, Cursor *record) {
    if (kind == TABLE_KEY) {
        return read_key(loader, id, record);
    }
    Method *method = method_of(loader, id);
    Failure *failure = run_key(loader->run, id).failure;
    if (loader->pass != PASS_TOTALS) {
        return true;
    }
    if (kind == TABLE_ROW && method) {
        read_row(method, record);
    } else if (kind == TABLE_PAGE && method) {
        return read_page(method, record);
    } else if (kind == TABLE_COUNTER && failure) {
        failure->count += cursor_le64(record);
    } else if (kind == TABLE_MUTING && method) {
        read_muting(method, record);
    } else if (kind == TABLE_PATH || kind == TABLE_TALLY || kind == TABLE_STACK_FRAME) {
        paths_note_record(&loader->paths, kind, id, record);
    } else if (kind == TABLE_COUNTER && method) {
        method->totals.calls += cursor_le64(record);
    } else if (kind == TABLE_STATEMENT_USE && method) {
        statement_use_read(loader->trace, loader->run, method, record);
    } else if (kind == TABLE_KEPT_CALL && method) {
        kept_call_read(loader->trace, loader->run, method, record);
    } else if (kind == TABLE_LOCK) {
        locks_read_row(loader->trace, loader->run, id, record);
    } else if (kind == TABLE_CONTENTION) {
        locks_read_contention(loader->trace, loader->run, id, record);
    }
    return !record->failed;
}

static bool read_block(Loader *loader, Span block) {
    Cursor cursor = cursor_over(block);
    bool sound = true;
    while (cursor_remaining(&cursor)) {
        unsigned kind = cursor_le16(&cursor);
        size_t words = cursor_le16(&cursor);
        uint32_t id = cursor_le32(&cursor);
        if (words == 0) {
            return sound && kind == 0 && id == 0;
        }
        Cursor record = cursor_over(cursor_take(&cursor, 8 * (words - 1)));
        sound = !cursor.failed && read_record(loader, kind, id, &record) && sound;
    }
    return sound;
}

void tables_load(Trace *trace, Run *run, const Span *blocks, size_t count, uint64_t id_limit) {
    Loader loader = {
        .trace = trace, .run = run, .id_limit = id_limit, .defined = memory_zeroed(id_limit, sizeof(bool))};
    define(&loader, KEY_ID_OTHER_METHOD, (Key){.method = trace->other});
    define(&loader, KEY_ID_OTHER_FAILURE, (Key){.failure = trace->other_failure});
    for (; loader.pass < PASS_COUNT; loader.pass++) {
        for (size_t i = 0; i < count; i++) {
            bool sound = read_block(&loader, blocks[i]);
            run->blocks_damaged += !sound && loader.pass == PASS_TOTALS;
        }
    }
    /* A live run may have written a parent into a block that had been read already. */
    if (!paths_merge(trace, run, &loader.paths) && !run->live && !run->blocks_damaged) {
        run->blocks_damaged = 1;
    }
    free(loader.defined);
}
