/* A parallel loop. */
#ifndef BASE_WORKERS_H
#define BASE_WORKERS_H

#include "base/error.h"

/* `worker` is below the loop's worker count, for indexing state that a thread keeps between items. */
typedef bool WorkerTask(void *context, size_t item, unsigned worker, Error *error);

typedef struct {
    unsigned count;
    /* Optional. Called on the thread that runs the loop, between its own items. */
    void (*progress)(const char *activity, size_t done, size_t total);
} Workers;

unsigned workers_available(void);

/* Runs `task` on items 0 to total - 1; the caller is worker 0. A failure ends the loop early, and the error
 * is that of the lowest failing item, whatever the number of workers. */
bool workers_run(const Workers *workers, const char *activity, size_t total, WorkerTask *task, void *context,
                 Error *error);

#endif
