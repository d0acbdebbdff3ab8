#include "trace/paths.h"

#include "base/hash.h"
#include "trace/format.h"

typedef struct PathRecord {
    uint32_t id, parent_id, key;
    uint32_t index; /* in the trace's tree */
    enum { UNSEEN, ON_THE_WAY, PLACED } progress;
    Span words; /* after the IDs */
} PathRecord;

typedef struct StackFrameId {
    uint32_t id, index;
} StackFrameId;

typedef struct Branch {
    struct {
        uint32_t parent, method, role;
    } key;
    uint32_t index;
    UT_hash_handle hh;
} Branch;

typedef enum { AS_PATH, AS_TIMED_FRAME, AS_SAMPLED_FRAME } BranchRole;

typedef struct {
    Trace *trace;
    const Run *run;
    bool is_samples;
    PathRecord *records; /* by ID */
    size_t count;
    bool sound;
} Merger;

void paths_note_record(PathRecords *records, unsigned kind, uint32_t key, Cursor *record) {
    PathRecord noted = {.id = key, .key = key};
    if (kind != TABLE_TALLY) {
        noted.id = cursor_le32(record);
        noted.parent_id = cursor_le32(record);
    }
    noted.words = cursor_take(record, cursor_remaining(record));
    if (noted.id && kind == TABLE_PATH) {
        VEC_PUSH(&records->paths, noted);
    } else if (noted.id && kind == TABLE_TALLY) {
        VEC_PUSH(&records->tallies, noted);
    } else if (noted.id) {
        VEC_PUSH(&records->stack_frames, noted);
    }
}

/* For any struct that begins with an ID. */
static int compare_ids(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static PathRecord *find_record(const Merger *merger, uint32_t id) {
    return merger->count ? bsearch(&id, merger->records, merger->count, sizeof(PathRecord), compare_ids)
                         : NULL;
}

static uint32_t find_or_add(Trace *trace, uint32_t parent, const Method *method, BranchRole role) {
    Branch wanted = {.key = {parent, method->index, role}};
    Branch *branch = NULL;
    HASH_FIND(hh, trace->branches, &wanted.key, sizeof wanted.key, branch);
    if (branch) {
        return branch->index;
    }
    branch = ARENA_NEW(&trace->branch_arena, Branch, 1);
    branch->key = wanted.key;
    HASH_ADD(hh, trace->branches, key, sizeof branch->key, branch);
    if (role == AS_PATH) {
        branch->index = (uint32_t)trace->paths.count;
        VEC_PUSH(&trace->paths, (Path){.method = method, .parent = parent});
    } else {
        uint32_t depth = trace->stack_frames.items[parent].depth + 1;
        branch->index = (uint32_t)trace->stack_frames.count;
        VEC_PUSH(&trace->stack_frames, (StackFrame){method, parent, depth, role == AS_TIMED_FRAME, {0}});
    }
    return branch->index;
}

static uint32_t add_stack_frame(Trace *trace, uint32_t parent, const Method *method, bool timed) {
    const StackFrame *outer = &trace->stack_frames.items[parent];
    if (outer->method == trace->rest) {
        return parent;
    }
    if (method == trace->other || method == trace->unknown || outer->depth + 1 == DEEPEST_PATH) {
        return find_or_add(trace, parent, trace->rest, AS_SAMPLED_FRAME);
    }
    /* A traced method that is neither timed nor muted is under its level, or was caught inside its probe. It
     * must not add to the figures of its timed calls. */
    if (!timed && !method->muted && !method->is_frame) {
        method = trace_frame_of(trace, method);
    }
    return find_or_add(trace, parent, method, timed && !method->is_frame ? AS_TIMED_FRAME : AS_SAMPLED_FRAME);
}

static uint32_t add_node(const Merger *merger, uint32_t parent, const Method *method, bool timed) {
    return merger->is_samples ? add_stack_frame(merger->trace, parent, method, timed)
                              : find_or_add(merger->trace, parent, method, AS_PATH);
}

static void add_figures(const Merger *merger, uint32_t index, Cursor *words) {
    if (merger->is_samples) {
        Samples samples = {.count = cursor_le64(words)};
        for (ThreadState state = 0; state < STATE_COUNT; state++) {
            samples.time[state] = cursor_le64(words);
        }
        samples_add(&merger->trace->stack_frames.items[index].samples, &samples);
        return;
    }
    Path *path = &merger->trace->paths.items[index];
    uint64_t *const fields[] = {&path->calls,     &path->self,     &path->errors,
                                &path->cpu_calls, &path->cpu_self, &path->rest_calls,
                                &path->rest_self, &path->paused,   &path->delay};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        *fields[i] += cursor_le64(words);
    }
}

/* Its parent is placed already, unless that is missing or lies on a cycle. */
static void place(Merger *merger, PathRecord *record) {
    Cursor words = cursor_over(record->words);
    bool timed = merger->is_samples && cursor_le64(&words);
    if (record->parent_id) {
        const PathRecord *parent = find_record(merger, record->parent_id);
        bool found = parent && parent->progress == PLACED;
        const Method *method = run_key(merger->run, record->key).method;
        merger->sound = merger->sound && found;
        record->index =
            add_node(merger, found ? parent->index : add_node(merger, 0, merger->trace->unknown, 0),
                     method ? method : merger->trace->unknown, timed);
    }
    record->progress = PLACED;
    add_figures(merger, record->index, &words);
}

static void place_all(Merger *merger) {
    VEC(PathRecord *) way = {0};
    for (size_t i = 0; i < merger->count; i++) {
        for (PathRecord *record = &merger->records[i]; record && record->progress == UNSEEN;
             record = find_record(merger, record->parent_id)) {
            record->progress = ON_THE_WAY;
            VEC_PUSH(&way, record);
        }
        while (way.count) {
            place(merger, way.items[--way.count]);
        }
    }
    VEC_FINISH(&way);
}

bool paths_merge(Trace *trace, Run *run, PathRecords *records) {
    if (trace->paths.count == 0) {
        VEC_PUSH(&trace->paths, (Path){0});
        VEC_PUSH(&trace->stack_frames, (StackFrame){0});
    }
    VEC_SORT(&records->paths, compare_ids);
    VEC_SORT(&records->stack_frames, compare_ids);
    Merger paths = {trace, run, false, records->paths.items, records->paths.count, true};
    Merger frames = {trace, run, true, records->stack_frames.items, records->stack_frames.count, true};
    place_all(&paths);
    place_all(&frames);
    VEC_EACH(const PathRecord, tally, &records->tallies) {
        const PathRecord *path = find_record(&paths, tally->id);
        Cursor words = cursor_over(tally->words);
        words = cursor_over(cursor_take(&words, 2 * sizeof(uint64_t)));
        paths.sound = paths.sound && path;
        add_figures(&paths, path ? path->index : add_node(&paths, 0, trace->unknown, true), &words);
    }
    VEC_EACH(const PathRecord, path, &records->paths) {
        if (run->recorders > 1 && path->index) {
            trace_frame_of(trace, trace->paths.items[path->index].method)->is_foreign = true;
        }
    }
    VEC_EACH(const PathRecord, frame, &records->stack_frames) {
        VEC_PUSH(&run->stack_frame_ids, (StackFrameId){frame->id, frame->index});
    }
    VEC_FINISH(&records->paths);
    VEC_FINISH(&records->stack_frames);
    VEC_FINISH(&records->tallies);
    return paths.sound && frames.sound;
}

uint32_t run_stack_frame(const Run *run, uint32_t id) {
    size_t count = run->stack_frame_ids.count;
    const StackFrameId *found =
        count ? bsearch(&id, run->stack_frame_ids.items, count, sizeof *found, compare_ids) : NULL;
    return found ? found->index : 0;
}

void paths_settle(Trace *trace) {
    HASH_CLEAR(hh, trace->branches);
    arena_finish(&trace->branch_arena);
    if (trace->paths.count) {
        trace->paths.capacity = trace->paths.count;
        trace->paths.items = memory_resize(trace->paths.items, trace->paths.count, sizeof(Path));
        trace->stack_frames.capacity = trace->stack_frames.count;
        trace->stack_frames.items =
            memory_resize(trace->stack_frames.items, trace->stack_frames.count, sizeof(StackFrame));
    }
}

void paths_finish(Trace *trace) {
    paths_settle(trace);
    VEC_FINISH(&trace->paths);
    VEC_FINISH(&trace->stack_frames);
}

void samples_add(Samples *sum, const Samples *more) {
    sum->count += more->count;
    for (ThreadState state = 0; state < STATE_COUNT; state++) {
        sum->time[state] += more->time[state];
    }
}

uint64_t samples_time(const Samples *samples) {
    uint64_t time = 0;
    for (ThreadState state = 0; state < STATE_COUNT; state++) {
        time += samples->time[state];
    }
    return time;
}
