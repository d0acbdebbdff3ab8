/* What every view works from: a trace and the part of it that was asked for. A view also collects the notes
 * that the reader needs in order to trust its numbers. */
#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H

#include "trace/replay.h"

#include <jansson.h>

typedef struct {
    bool warning; /* data is missing or damaged */
    const char *text;
} Note;

typedef struct {
    const Trace *trace;
    const char *thread; /* a thread's ID, or a pattern for its name; NULL for all */
    uint64_t from, to;  /* as in Scope */
    bool *selected;     /* by method; NULL for all */
    bool *wall_timed;   /* by method; NULL without a .walltime list */
    bool charges_io;    /* that list stands for all file and socket I/O */
    bool shows_charged; /* people get that column too */

    bool has_requests;
    bool wants_samples;     /* and the pauses, which the sampler notes */
    bool has_samples;       /* and they are wanted */
    uint64_t sample_weight; /* the mean time that one stands for */
    bool measures_cpu;      /* CPU time was recorded, or asked for */
    bool has_cpu;           /* by that, or by samples */
    VEC(Note) notes;
    json_t *noted;     /* the set of their texts: each of thousands of runs may add one */
    bool reads_events; /* the result depends on the events that remain */
    ReplaySummary replayed;
    Arena arena;
} View;

void view_init(View *view, const Trace *trace, bool wants_samples);
void view_finish(View *view);

/* Selects the methods that match both patterns, of which either may be NULL. Untraced frames are
 * selected only if no traced method matches. False if there is none. */
bool view_select(View *view, const char *method_pattern, const char *id_pattern);

static inline bool view_selects(const View *view, const Method *method) {
    return !view->selected || view->selected[method->index];
}

static inline bool view_is_wall_timed(const View *view, const Method *method) {
    return view->wall_timed && view->wall_timed[method->index];
}

/* What tells threads apart, for use as a hash key. */
typedef struct {
    uint8_t bytes[2 * sizeof(uint64_t)];
} ThreadKey;

static inline ThreadKey thread_key(const Thread *thread) {
    ThreadKey key;
    memcpy(key.bytes, (uint64_t[]){(uintptr_t)thread->run, (uint64_t)thread->id}, sizeof key.bytes);
    return key;
}

/* Whether only some threads or a period are wanted, which the totals cannot tell apart. */
bool view_is_narrowed(const View *view);
/* Whether any run is in a format that keeps the whole run's tree. */
bool view_has_paths(const View *view);
bool view_has_several_recorders(const View *view);
uint64_t view_events_dropped(const View *view);
uint64_t view_start(const View *view);
uint64_t view_end(const View *view);

Scope view_scope(const View *view);
/* Replays the view's threads and period for a result that depends on them. */
void view_replay(View *view, const Consumer *consumer);

/* Each adds its text once. */
void view_note(View *view, const char *format, ...) PRINTF_LIKE(2, 3);
void view_warn(View *view, const char *format, ...) PRINTF_LIKE(2, 3);
/* Says so if CPU time was wanted, and only some of the calls have it. */
void view_explain_cpu(View *view, uint64_t calls, uint64_t cpu_calls);
/* For a view whose figures muting may have changed. */
void view_explain_muting(View *view);
/* For a view whose times come from the runtime's tables. */
void view_explain_recorders(View *view);
void view_explain_overhead(View *view);
/* For a view that shows unfinished calls. */
void view_explain_unfinished(View *view);
/* Adds the notes on what the trace lacks. Call it after the last replay. */
void view_conclude(View *view);
/* The runs, the losses and the notes, as members for a JSON document. */
json_t *view_facts(const View *view);

#endif
