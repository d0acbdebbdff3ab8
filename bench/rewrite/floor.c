/* The floor: inflates and deflates a JAR's classes on all cores, and writes nothing. Usage: floor JAR */
#include "archive/archive.h"
#include "base/workers.h"

#include <stdio.h>

typedef struct {
    Codec codec;
    Buffer storage;
} Worker;

typedef struct {
    Archive *jar;
    Worker *workers;
} Job;

static bool recompress(void *context, size_t item, unsigned index, Error *error) {
    Job *job = context;
    Worker *worker = &job->workers[index];
    const ArchiveEntry *entry = &job->jar->entries.items[item];
    Span content;
    return entry->role != ENTRY_CLASS ||
           (archive_read(job->jar, entry, &worker->codec, &worker->storage, &content, error) &&
            codec_deflate(&worker->codec, content).size);
}

int main(int argc, char **argv) {
    Error error = {"usage: floor JAR"};
    Workers workers = {.count = workers_available()};
    Job job = {argc == 2 ? archive_open(argv[1], NULL, &error) : NULL,
               memory_zeroed(workers.count, sizeof(Worker))};
    if (!job.jar || !workers_run(&workers, "", job.jar->entries.count, recompress, &job, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    return 0;
}
