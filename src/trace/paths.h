/* The two trees in a trace's tables, which cover whole runs: the paths of timed calls, and the stack frames
 * of samples. Those of all runs and recorders are merged. A node is named by its index, which is greater than
 * its parent's. Index 0 is the root, and has no method. */
#ifndef TRACE_PATHS_H
#define TRACE_PATHS_H

#include "base/cursor.h"
#include "trace/trace.h"

/* No tree is deeper, which bounds every walk to the root. */
enum { DEEPEST_PATH = 2048 };

typedef struct Path {
    const Method *method;
    uint32_t parent;
    uint64_t calls, self, errors;
    uint64_t cpu_calls, cpu_self;
    uint64_t rest_calls, rest_self; /* of the calls below it whose paths found no room */
    uint64_t paused;                /* the part of both self times for which the JVM stood still */
    uint64_t delay;                 /* of probes, beyond their mean cost; it lies in self and rest_self */
} Path;

typedef enum { STATE_RUNNING, STATE_READY, STATE_BLOCKED, STATE_WAITING, STATE_IO, STATE_COUNT } ThreadState;

typedef struct {
    uint64_t count;
    uint64_t time[STATE_COUNT]; /* the thread time that they stand for */
} Samples;

/* A frame that is not timed has a method that was muted, or one that `is_frame`. */
typedef struct StackFrame {
    const Method *method;
    uint32_t parent, depth;
    bool timed;
    Samples samples; /* that ended here */
} StackFrame;

/* Keeps a run's records until all are there, as a node may come before its parent. Zeroed, it is empty. */
typedef struct {
    VEC(struct PathRecord) paths, stack_frames, tallies;
} PathRecords;

/* Takes a table record of a path, a tally or a stack frame. The bytes must last until the merge. */
void paths_note_record(PathRecords *records, unsigned kind, uint32_t key, Cursor *record);
/* Adds the records to the trace's trees, and frees them. False if a node's parent is lost. */
bool paths_merge(Trace *trace, Run *run, PathRecords *records);
/* Frees what only the merging of further runs needs. */
void paths_settle(Trace *trace);
void paths_finish(Trace *trace);

/* The index of a run's stack frame, or 0 if it has none with this ID. */
uint32_t run_stack_frame(const Run *run, uint32_t id);

void samples_add(Samples *sum, const Samples *more);
uint64_t samples_time(const Samples *samples);

#endif
