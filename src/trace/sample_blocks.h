/* The single stack samples and pauses that remain of a run. They are read block by block when a view asks. */
#ifndef TRACE_SAMPLE_BLOCKS_H
#define TRACE_SAMPLE_BLOCKS_H

#include "trace/paths.h"

typedef struct {
    uint64_t time;     /* of a pause: its end */
    uint64_t duration; /* the thread time that it stands for, or the length of the pause */
    bool is_pause;     /* of the whole JVM; it then has none of the following */
    int64_t thread_id;
    uint32_t frame; /* as in run_stack_frame */
    ThreadState state;
} Sample;

typedef void SampleVisitor(void *context, const Sample *sample);

/* Visits at least the samples from `from` to `to`, in no order. Returns how many blocks are damaged. */
uint64_t sample_blocks_visit(const Trace *trace, const Run *run, uint64_t from, uint64_t to,
                             SampleVisitor *visit, void *context);

#endif
