/* A trace file's header: reading it, and changing what a running JVM records. */
#ifndef TRACE_HEADER_H
#define TRACE_HEADER_H

#include "base/error.h"
#include "trace/format.h"

typedef enum { ADAPTIVE_FALSE, ADAPTIVE_TRUE, ADAPTIVE_AUTO } Adaptive;

typedef struct {
    uint8_t level; /* 'A' to 'C', or 0 for off */
    bool cpu;
    Adaptive adaptive;
    uint64_t threshold;
    uint64_t unknown_bits; /* which a later runtime may use, so a change keeps them */
} Control;

/* What recording cost, as the runtime measured it. All 0 in format 1. */
typedef struct {
    uint64_t call;        /* of one timed call */
    uint64_t call_inside; /* the part of that within the call's own duration */
    uint64_t cpu;         /* what prf.cpu adds; half of it lies within the duration */
    uint64_t samples, sampling;
    uint64_t paused; /* the time for which the whole JVM stood still */
} Costs;

typedef struct {
    uint64_t version;
    Control control;
    uint64_t salt;
    uint64_t start_ms, clock_start;
    uint64_t process_id;
    uint64_t sample_interval;
    Costs costs;
    uint64_t length;
    uint64_t events_dropped, dropped_until;
    uint64_t calls_missed;
    uint64_t recorders;
    uint64_t blocks;
    char program[TRACE_HEADER_SIZE - TRACE_PROGRAM_OFFSET + 1];
} TraceHeader;

bool trace_header_read(int descriptor, const char *path, TraceHeader *header, Error *error);
/* Opens a trace file with `flags` and reads its header. Returns the descriptor, or -1. */
int trace_header_open(const char *path, int flags, TraceHeader *header, Error *error);
/* Whether the JVM that writes this file is still running. */
bool trace_header_is_live(const TraceHeader *header, const char *path);
/* Changes the control word with one store. */
bool trace_header_set_control(int descriptor, const char *path, Control control, Error *error);
/* Waits until the change holds for the JVM's next traced call, or the JVM has ended. False if time runs out.
 */
bool trace_header_await_control(int descriptor, const char *path, unsigned seconds);

#endif
