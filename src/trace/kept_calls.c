#include "trace/kept_calls.h"

void kept_call_read(Trace *trace, Run *run, const Method *method, Cursor *record) {
    KeptCall call = {.method = method};
    call.start = run_time(run, cursor_le64(record));
    call.duration = cursor_le64(record);
    call.thread_id = (int64_t)cursor_le64(record);
    call.request = cursor_le64(record);
    call.is_cut = cursor_le64(record) != 0;
    if (call.duration && !record->failed) {
        ARENA_PUSH(&trace->arena, &run->kept_calls, call);
    }
}

static int by_start(const void *left, const void *right) {
    const KeptCall *a = left;
    const KeptCall *b = right;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    if (a->thread_id != b->thread_id) {
        return a->thread_id < b->thread_id ? -1 : 1;
    }
    return (a->method->index > b->method->index) - (a->method->index < b->method->index);
}

void kept_calls_settle(Run *run) {
    VEC_SORT(&run->kept_calls, by_start);
    size_t count = 0;
    VEC_EACH(const Block, block, &run->blocks) {
        VEC_PUSH(&run->blocks_with_kept, *block);
        if (!block->is_kept) {
            run->blocks.items[count++] = *block;
        }
    }
    run->blocks.count = count;
}

const KeptCall *kept_calls_find(const Run *run, int64_t thread_id, const Method *method, uint64_t start) {
    KeptCall wanted = {.start = start, .method = method, .thread_id = thread_id};
    size_t count = run->kept_calls.count;
    return count ? bsearch(&wanted, run->kept_calls.items, count, sizeof wanted, by_start) : NULL;
}
