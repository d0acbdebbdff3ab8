/* One or more runs, opened for reading: their keys and totals in memory, and an index of their event blocks.
 * Times are nanoseconds since 1970, and all text is valid UTF-8 that lives as long as the trace. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"
#include "runtime_contract.h"
#include "trace/event_files.h"
#include "trace/header.h"
#include "trace/totals.h"

/* A traced method with its ID, event ID and level. Runs that agree on all of them share it. A point of a
 * layer is one too, for each text that it was met with, and its ID is the layer. */
typedef struct {
    uint32_t index;   /* in the trace's methods */
    const char *name; /* com.sample.A.run(int) */
    const char *package, *class_name, *method_name, *descriptor;
    const char *id;
    uint16_t event_id, exit_event_id; /* an event of a layer may have no exit, and 0 for it */
    bool is_point;    /* it is a point of a layer or of the lock profiler, and no rule's method */
    unsigned traits;  /* of a point: TRAIT_ bits */
    const char *text; /* of a layer: the endpoint, SQL, class or name; otherwise empty */
    Totals totals;    /* of its finished calls */
    bool is_frame;    /* it was only seen in samples, which tell no descriptor */
    bool is_foreign;  /* a frame of a method that another recorder timed */
    bool is_named;    /* in some run, it was not a wide rule that selected it */
    bool muted;       /* in some run; its times are only those of the calls that were timed */
    bool uncounted;   /* it was muted without being counted, so its calls and errors are lower bounds */
} Method;

/* The exceptions of one class that began in one method and got no further than another. */
typedef struct {
    uint32_t index;
    const char *exception;
    const Method *origin;
    const Method *stopper; /* NULL if they left the outermost traced call */
    uint64_t count;
} Failure;

/* What a run's key ID stands for. None of these, for a kind that this version does not know. */
typedef struct {
    Method *method;
    Failure *failure;
    const char *site; /* of a layer's method: where in the application it is, or NULL */
    struct LockKey *lock;
} Key;

typedef struct {
    uint32_t offset, size;
    uint32_t lane, number;
    bool closed;
    bool lists_stack;    /* it names all the calls that were open at its start */
    bool is_kept;        /* for a slow call, though its events count as dropped */
    uint64_t start, end; /* by the run's clock; only a closed one has an end */
} Block;

typedef struct {
    size_t index;     /* in the trace's runs */
    const char *path; /* as text */
    const char *program;
    uint64_t process_id;
    bool live;
    bool wants_cpu; /* prf.cpu is on */
    uint64_t start, end;
    uint64_t clock_start; /* the run's clock at `start` */
    uint64_t recorders;
    uint64_t events_dropped, dropped_until;
    uint64_t calls_missed;
    bool has_paths;           /* it is not in format 1 */
    uint64_t sample_interval; /* 0 for off */
    Costs costs;
    uint64_t bytes_missing;  /* from the end of the file */
    uint64_t blocks_damaged; /* a replay may find more */

    const char *file;            /* the path, in whatever bytes it has */
    uint64_t copy_offset;        /* of a live run: where the copy of its events begins, which holds still */
    VEC(Block) blocks;           /* by lane and number */
    VEC(Block) blocks_with_kept; /* the same, and those that are kept for slow calls */
    VEC(Block) sample_blocks;
    VEC(struct KeptCall) kept_calls; /* in the arena */
    VEC(Key) keys;
    VEC(struct StatementUse) statement_uses; /* in the arena */
    VEC(struct StackFrameId) stack_frame_ids;
} Run;

typedef struct {
    VEC(Run *) runs;
    VEC(Method *) methods;
    VEC(Failure *) failures;
    VEC(struct Lock *) locks; /* in the arena */
    VEC(struct Path) paths;
    VEC(struct StackFrame) stack_frames;
    Method *other;   /* what found no room in the runtime's tables */
    Method *unknown; /* what damage or dropped events left without a name */
    Method *hidden;  /* for views, to stand for the calls that left no events */
    Method *rest;    /* for the paths and frames that found no room in a tree */
    Method *pause;   /* for the time in which the whole JVM stood still */
    Failure *other_failure;
    EventFiles *event_files;

    Arena arena;
    struct Name *names;
    struct Branch *branches;
    Arena branch_arena;
} Trace;

void trace_init(Trace *trace);
/* Adds the run in a trace file. Damage beyond the header is no failure: the run says what was skipped. */
bool trace_add_run(Trace *trace, const char *path, Error *error);
/* Reads as much of an event block as there is. */
void trace_read_block(const Trace *trace, const Run *run, const Block *block, Buffer *bytes);
void trace_finish(Trace *trace);

/* Notes the text of a key that holds a point's traits. It must come before the point's own keys. */
void trace_note_traits(Trace *trace, Span text);
/* Find or add a key. `probe` is the description that the rewriter gave it. */
Key trace_method(Trace *trace, Span probe);
/* `name` is as in java.util.HashMap.get. */
Method *trace_frame(Trace *trace, Span name);
/* The frame that a sample would name, if the method were not traced. */
Method *trace_frame_of(Trace *trace, const Method *method);
Failure *trace_failure(Trace *trace, Span exception, const Method *origin, const Method *stopper);
/* Appends text from a trace as valid UTF-8 without a NUL. */
void trace_append_text(Buffer *out, Span text);
const char *trace_text(Trace *trace, Span text);

/* Whether the method has any of these traits. */
static inline bool method_has(const Method *method, unsigned traits) {
    return (method->traits & traits) != 0;
}

static inline const char *method_layer(const Method *method) {
    return method->is_point ? method->id : "application";
}

static inline uint64_t run_time(const Run *run, uint64_t clock) {
    return clock - run->clock_start + run->start;
}

static inline Key run_key(const Run *run, uint64_t id) {
    return id < run->keys.count ? run->keys.items[id] : (Key){0};
}

#endif
