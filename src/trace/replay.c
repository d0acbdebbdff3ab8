/* Reads each lane's blocks and applies their records to a stack. Lanes are read one after another, unless
 * their order matters; then a heap merges them by time. */
#include "trace/replay.h"

#include "base/hash.h"
#include "trace/block.h"
#include "trace/record.h"
#include "trace/stack.h"

#include <assert.h>

typedef struct {
    const Run *run;
    int64_t thread_id;
} StackKey;

typedef struct {
    Stack stack;
    StackKey key;
    size_t lanes;
    UT_hash_handle hh;
} SharedStack;

typedef struct {
    const Run *run;
    const Block *block, *end; /* those still to read */
    const Block *current;
    Buffer bytes;
    Cursor cursor;
    Record record;
    bool pending;  /* `record` is decoded, but not yet due */
    bool complete; /* nothing is missing since the stack was last right */
    uint64_t due;  /* when its next step happens */
    SharedStack *shared;
    Thread *thread; /* for the entries that follow */
    bool has_cpu;   /* for the exit that follows */
    uint64_t cpu, cpu_self;
    Request *request; /* for the entry that follows */
} Lane;

typedef struct {
    const Trace *trace;
    const Scope *scope;
    const Consumer *consumer;
    SharedStack *stacks;
    VEC(Call) open;
    ReplaySummary summary;
} Replay;

static const Method *method_of(const Replay *replay, const Lane *lane, uint32_t id) {
    const Method *method = run_key(lane->run, id).method;
    return method ? method : replay->trace->unknown;
}

static void set_request(Lane *lane, Request *request) {
    free(lane->request);
    lane->request = request;
}

static Request *take_request(Lane *lane) {
    Request *request = lane->request;
    lane->request = NULL;
    return request;
}

static void leave_thread(Replay *replay, Lane *lane, uint64_t last_seen) {
    SharedStack *shared = lane->shared;
    if (!shared) {
        return;
    }
    stack_restart(&shared->stack, lane, last_seen, NULL, 0, last_seen);
    lane->shared = NULL;
    if (--shared->lanes == 0) {
        assert(replay->stacks);
        HASH_DEL(replay->stacks, shared);
        free(shared->stack.calls);
        free(shared);
    }
}

static Thread *name_thread(Replay *replay, const Thread *like, Span name) {
    const Scope *scope = replay->scope;
    Thread *thread = thread_create(like, name);
    thread->in_scope = !scope->takes_thread || scope->takes_thread(scope->context, thread);
    replay->summary.took_thread |= thread->in_scope;
    replay->summary.virtual_threads |= thread->in_scope && thread->is_virtual;
    return thread;
}

static void join_thread(Replay *replay, Lane *lane, const Record *record, uint64_t last_seen) {
    StackKey key;
    memset(&key, 0, sizeof key);
    key.run = lane->run;
    key.thread_id = (int64_t)record->first;
    if (!lane->shared || lane->shared->key.thread_id != key.thread_id) {
        leave_thread(replay, lane, last_seen);
        HASH_FIND(hh, replay->stacks, &key, sizeof key, lane->shared);
        if (!lane->shared) {
            lane->shared = memory_zeroed(1, sizeof *lane->shared);
            lane->shared->key = key;
            lane->shared->stack = (Stack){.consumer = replay->consumer,
                                          .from = replay->scope->from,
                                          .to = replay->scope->to ? replay->scope->to : UINT64_MAX};
            HASH_ADD(hh, replay->stacks, key, sizeof key, lane->shared);
        }
        lane->shared->lanes++;
    }
    Cursor body = cursor_over(record->body);
    Thread thread = {
        .run = lane->run, .id = key.thread_id, .hash = record->small, .is_virtual = cursor_le16(&body) & 1};
    thread_release(lane->thread);
    lane->thread = name_thread(replay, &thread, cursor_take(&body, cursor_remaining(&body)));
}

/* Gives the block's open calls their threads. They have the block's own, up to the first OPEN_NAME record. */
static void name_open_calls(Replay *replay, Lane *lane) {
    Thread *thread = thread_hold(lane->thread);
    for (size_t i = 0; i < replay->open.count; i++) {
        Cursor ahead = lane->cursor;
        Record record = {0};
        if (record_next(&ahead, &record) && record.kind == RECORD_OPEN_NAME && record.small == i + 1) {
            lane->cursor = ahead;
            thread_release(thread);
            thread = name_thread(replay, lane->thread, record.body);
        }
        replay->open.items[i].thread = thread_hold(thread);
    }
    thread_release(thread);
}

static void begin_block(Replay *replay, Lane *lane, const BlockHeader *header) {
    uint64_t last_seen = run_time(lane->run, lane->record.time);
    lane->record.time = header->start;
    set_request(lane, NULL);
    if (!record_next(&lane->cursor, &lane->record) || lane->record.kind != RECORD_THREAD) {
        lane->cursor.failed = true;
        lane->cursor.position = lane->cursor.bytes.size;
        return;
    }
    join_thread(replay, lane, &lane->record, last_seen);
    if (lane->complete) {
        return;
    }
    replay->open.count = 0;
    while (replay->open.count < header->listed && record_next(&lane->cursor, &lane->record)) {
        if (lane->record.kind == RECORD_REQUEST) {
            set_request(lane, request_read(&lane->record));
            continue;
        }
        VEC_PUSH(&replay->open, (Call){.method = method_of(replay, lane, lane->record.small),
                                       .site = run_key(lane->run, lane->record.small).site,
                                       .request = take_request(lane),
                                       .start = run_time(lane->run, lane->record.first),
                                       .known_callees = lane->record.second,
                                       .lane = lane});
    }
    uint64_t time = run_time(lane->run, header->start);
    if (header->depth > header->listed) {
        VEC_PUSH(&replay->open, (Call){.method = replay->trace->unknown,
                                       .start = time,
                                       .stands_for = header->depth - header->listed - 1,
                                       .lane = lane});
    }
    name_open_calls(replay, lane);
    stack_restart(&lane->shared->stack, lane, last_seen, replay->open.items, replay->open.count, time);
    lane->complete = true;
}

static void open_block(Replay *replay, Lane *lane) {
    const Block *block = lane->block++;
    lane->complete = lane->complete && block->number == lane->current->number + 1;
    lane->current = block;
    trace_read_block(replay->trace, lane->run, block, &lane->bytes);
    BlockHeader header;
    Span records;
    if (block_header_parse(buffer_span(&lane->bytes), &header) && header.lane == block->lane &&
        header.number == block->number && block_records(buffer_span(&lane->bytes), &header, &records)) {
        lane->cursor = cursor_over(records);
        begin_block(replay, lane, &header);
    } else {
        lane->cursor = (Cursor){.failed = true};
    }
}

/* The call that an ending record means, now innermost; or NULL if there is none to end. */
static Call *call_to_end(Lane *lane, uint64_t time) {
    Stack *stack = &lane->shared->stack;
    Call *call = stack_innermost(stack, lane);
    bool has_cpu = lane->has_cpu;
    lane->has_cpu = false;
    if (!call || call->stands_for) {
        if (call) {
            call->stands_for--;
        }
        return NULL;
    }
    while (stack->depth > call->depth) {
        stack_pop(stack, CALL_UNCOUNTED, time);
    }
    call->has_cpu = has_cpu;
    call->cpu = has_cpu ? lane->cpu : 0;
    call->cpu_self = has_cpu ? lane->cpu_self : 0;
    return call;
}

static void apply_rare(Replay *replay, Lane *lane, const Record *record, uint64_t time) {
    Stack *stack = &lane->shared->stack;
    Call *call = NULL;
    switch (record->kind) {
    case RECORD_FAIL:
        replay->summary.events++;
        if ((call = call_to_end(lane, time))) {
            const Failure *failure = run_key(lane->run, record->small).failure;
            call->failure = failure ? failure : replay->trace->other_failure;
            call->passed = run_key(lane->run, record->second).failure;
            stack_pop(stack, CALL_FAILED, time);
        }
        break;
    case RECORD_ASIDE:
        replay->summary.events++;
        if ((call = call_to_end(lane, time))) {
            call->resumes = record->small != 0;
            stack_pop(stack, CALL_ABANDONED, time);
        }
        break;
    case RECORD_RESUME:
        call = stack_push(stack, lane, lane->thread, method_of(replay, lane, record->small),
                          run_time(lane->run, record->first));
        call->continued = true;
        call->elsewhere = call->known_callees = record->second;
        stack_announce(stack, call);
        break;
    case RECORD_CALLEES:
        if ((call = stack_innermost(stack, lane)) && !call->stands_for) {
            replay->summary.hidden_time |= stack_note_callees(stack, call, record->second, time);
        }
        replay->summary.hidden_time |= !call;
        break;
    case RECORD_CPU:
        lane->has_cpu = true;
        lane->cpu = record->first;
        lane->cpu_self = record->second;
        break;
    case RECORD_THREAD:
        join_thread(replay, lane, record, time);
        break;
    case RECORD_REQUEST:
        set_request(lane, request_read(record));
        break;
    case RECORD_OPEN: /* It repeats what we know. */
        set_request(lane, NULL);
        break;
    default: /* OPEN_NAME also repeats it, and a later runtime's records only add to a call. */
        break;
    }
}

/* Applies the block's records up to a time. Returns false at the block's end. */
static bool apply_records(Replay *replay, Lane *lane, uint64_t until) {
    Cursor cursor = lane->cursor;
    Record record = lane->record;
    bool more = lane->pending || record_next(&cursor, &record);
    for (; more; more = record_next(&cursor, &record)) {
        uint64_t time = run_time(lane->run, record.time);
        if (time > until) {
            lane->due = time;
            break;
        }
        Stack *stack = &lane->shared->stack;
        Call *call = NULL;
        if (record.kind == RECORD_ENTER) {
            replay->summary.events++;
            call = stack_push(stack, lane, lane->thread, method_of(replay, lane, record.small), time);
            if (call->method->is_point) {
                call->site = run_key(lane->run, record.small).site;
                call_give_request(call, take_request(lane));
            }
            stack_announce(stack, call);
        } else if (record.kind == RECORD_EXIT) {
            replay->summary.events++;
            if ((call = call_to_end(lane, time))) {
                call->line = (uint16_t)record.small;
                stack_pop(stack, CALL_RETURNED, time);
            }
        } else {
            Record rare = record;
            apply_rare(replay, lane, &rare, time);
        }
    }
    lane->cursor = cursor;
    lane->record = record;
    lane->pending = more;
    return more;
}

/* The end mark counts the constructors that were inside super() or this() and were never heard of again. */
static void abandon_marked(Lane *lane) {
    uint64_t time = run_time(lane->run, lane->record.time);
    Call *call = NULL;
    for (uint32_t left = lane->record.small; left && (call = call_to_end(lane, time)); left--) {
        call->untallied = true;
        stack_pop(&lane->shared->stack, CALL_ABANDONED, time);
    }
}

static void end_block(Replay *replay, Lane *lane) {
    if (lane->cursor.failed) {
        replay->summary.blocks_damaged++;
        lane->complete = false;
    }
    bool last = lane->block == lane->end;
    bool to_the_end = last && lane->complete && !lane->current->closed;
    if (to_the_end && !lane->run->live) {
        abandon_marked(lane);
    }
    uint64_t time = run_time(lane->run, last ? lane->record.time : lane->block->start);
    lane->due = to_the_end && lane->shared->stack.depth ? time_max(lane->run->end, time) : time;
}

static void end_lane(Replay *replay, Lane *lane) {
    if (lane->complete && !lane->current->is_kept && (lane->run->live || !lane->current->closed)) {
        Stack *stack = &lane->shared->stack;
        while (stack_innermost(stack, lane)) {
            stack->calls[stack->depth].untallied = true;
            stack_pop(stack, CALL_UNFINISHED, lane->due);
        }
    }
    leave_thread(replay, lane, lane->due);
    thread_release(lane->thread);
    set_request(lane, NULL);
    buffer_finish(&lane->bytes);
}

/* Goes on until the lane's next step is later than `until`. Returns false once it has ended. */
static bool advance(Replay *replay, Lane *lane, uint64_t until) {
    do {
        if (!lane->pending && lane->block == lane->end) {
            end_lane(replay, lane);
            return false;
        }
        if (!lane->pending) {
            open_block(replay, lane);
        }
        if (!apply_records(replay, lane, until)) {
            end_block(replay, lane);
        }
    } while (lane->due <= until);
    return true;
}

static void sift_down(Lane **heap, size_t count, size_t parent) {
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && heap[child + 1]->due < heap[child]->due;
        if (heap[parent]->due <= heap[child]->due) {
            break;
        }
        Lane *earlier = heap[child];
        heap[child] = heap[parent];
        heap[parent] = earlier;
    }
}

static void merge(Replay *replay, Lane **heap, size_t count) {
    for (size_t i = count / 2; i-- > 0;) {
        sift_down(heap, count, i);
    }
    while (count) {
        uint64_t until =
            time_min(count > 1 ? heap[1]->due : UINT64_MAX, count > 2 ? heap[2]->due : UINT64_MAX);
        if (!advance(replay, heap[0], until)) {
            free(heap[0]);
            heap[0] = heap[--count];
        }
        sift_down(heap, count, 0);
    }
}

/* The lane whose blocks begin at `first`. */
static Lane lane_at(const Run *run, const Block *first, const Block *after_last, bool last_blocks_only) {
    const Block *end = first;
    while (end < after_last && end->lane == first->lane) {
        first = last_blocks_only && end->lists_stack ? end : first;
        end++;
    }
    return (Lane){.run = run,
                  .block = first,
                  .end = end,
                  .record.time = first->start,
                  .due = run_time(run, first->start)};
}

ReplaySummary replay(const Trace *trace, const Scope *scope, const Consumer *consumer) {
    Replay state = {.trace = trace, .scope = scope, .consumer = consumer};
    VEC(Lane *) merged = {0};
    VEC_EACH(Run *const, each, &trace->runs) {
        const Run *run = *each;
        const Block *blocks = consumer->reads_kept ? run->blocks_with_kept.items : run->blocks.items;
        size_t count = consumer->reads_kept ? run->blocks_with_kept.count : run->blocks.count;
        for (size_t next = 0; next < count && (!scope->takes_run || scope->takes_run(run));) {
            Lane lane = lane_at(run, &blocks[next], blocks + count, consumer->last_blocks_only);
            next = (size_t)(lane.end - blocks);
            if (consumer->in_time_order || (run->recorders > 1 && !consumer->last_blocks_only)) {
                VEC_PUSH(&merged, memcpy(memory_alloc(sizeof lane), &lane, sizeof lane));
            } else {
                advance(&state, &lane, UINT64_MAX);
            }
        }
    }
    merge(&state, merged.items, merged.count);
    VEC_FINISH(&merged);
    VEC_FINISH(&state.open);
    return state.summary;
}
