#include "base/workers.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { STACK_SIZE = 1 << 20 };

typedef struct {
    const Workers *workers;
    const char *activity;
    WorkerTask *task;
    void *context;
    size_t total;
    atomic_size_t next;
    atomic_bool failed;
} Loop;

typedef struct {
    Loop *loop;
    unsigned index;
    pthread_t thread;
    size_t failed_item;
    Error error;
} Worker;

unsigned workers_available(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Loop *loop = worker->loop;
    while (!atomic_load(&loop->failed)) {
        size_t item = atomic_fetch_add(&loop->next, 1);
        if (item >= loop->total) {
            break;
        }
        if (worker->index == 0 && loop->workers->progress) {
            loop->workers->progress(loop->activity, item, loop->total);
        }
        if (!loop->task(loop->context, item, worker->index, &worker->error)) {
            worker->failed_item = item;
            atomic_store(&loop->failed, true);
        }
    }
    return NULL;
}

bool workers_run(const Workers *workers, const char *activity, size_t total, WorkerTask *task, void *context,
                 Error *error) {
    Loop loop = {.workers = workers, .activity = activity, .task = task, .context = context, .total = total};
    Worker *team = memory_zeroed(workers->count, sizeof *team);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    team[0] = (Worker){.loop = &loop, .failed_item = total};
    unsigned started = 1;
    /* If the system refuses a thread, fewer do the same work. */
    for (; started < workers->count && started < total; started++) {
        team[started] = (Worker){.loop = &loop, .index = started, .failed_item = total};
        if (pthread_create(&team[started].thread, &attributes, work, &team[started]) != 0) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
    work(&team[0]);
    const Worker *first = &team[0];
    for (unsigned i = 1; i < started; i++) {
        pthread_join(team[i].thread, NULL);
        first = team[i].failed_item < first->failed_item ? &team[i] : first;
    }
    bool succeeded = first->failed_item == total;
    if (!succeeded) {
        *error = first->error;
    }
    free(team);
    return succeeded;
}
