/* Opens a run: finds its blocks, loads its tables and, if it is still being written, copies its events. */
#include "trace/block.h"
#include "trace/header.h"
#include "trace/kept_calls.h"
#include "trace/record.h"
#include "trace/sample_blocks.h"
#include "trace/tables.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FEWEST_KEY_IDS = 1 << 16, SMALLEST_KEY = 32, COPY_ATTEMPTS = 3 };

typedef struct {
    Run *run;
    EventFiles *files;
    int descriptor;
    uint64_t salt, length;
    Buffer bytes, again;
    uint64_t blocks_found;
    Arena arena;
    VEC(Span) tables;
} Scan;

/* Finds the next block from `*offset` on. */
static bool find_block(Scan *scan, uint64_t *offset, BlockHeader *header) {
    for (; *offset < scan->length; *offset += BLOCK_GRANULE) {
        block_read(scan->descriptor, *offset, BLOCK_HEADER_SIZE, &scan->bytes);
        if (block_header_parse(buffer_span(&scan->bytes), header) &&
            block_header_is_genuine(header, *offset, scan->salt)) {
            return true;
        }
    }
    return false;
}

/* Cuts a block that is being written to the whole records on which two readings agree. */
static void keep_settled(Scan *scan, uint64_t offset) {
    block_read(scan->descriptor, offset, scan->bytes.size, &scan->again);
    size_t same = 0;
    while (same < scan->again.size && scan->bytes.data[same] == scan->again.data[same]) {
        same++;
    }
    Cursor cursor = cursor_at((Span){scan->bytes.data, same}, BLOCK_HEADER_SIZE);
    Record record = {0};
    do {
        scan->bytes.size = cursor.position;
    } while (record_next(&cursor, &record));
}

/* Reads a live run's block as it was at one moment. False if it is reused or keeps changing meanwhile. */
static bool read_live_block(Scan *scan, uint64_t offset, BlockHeader *header) {
    for (int attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
        BlockHeader read;
        Span records;
        block_read(scan->descriptor, offset, header->size, &scan->bytes);
        if (!block_header_parse(buffer_span(&scan->bytes), &read) || read.sequence != header->sequence ||
            read.check != header->check) {
            return false;
        }
        if (!read.closed && read.kind == BLOCK_EVENTS) {
            keep_settled(scan, offset);
        }
        if (block_records(buffer_span(&scan->bytes), &read, &records)) {
            scan->bytes.size = BLOCK_HEADER_SIZE + records.size;
            *header = read;
            return true;
        }
    }
    return false;
}

/* Where a block that was never closed ends, by the run's clock. */
static uint64_t last_time(Span bytes, uint64_t start) {
    Cursor cursor = cursor_at(bytes, BLOCK_HEADER_SIZE);
    Record record = {.time = start};
    while (record_next(&cursor, &record)) {
    }
    return record.time;
}

/* For a block of events or samples. */
static void add_ring_block(Scan *scan, uint64_t offset, BlockHeader header) {
    Run *run = scan->run;
    uint64_t size = header.closed ? time_min(header.used, header.size) : header.size;
    if (run->live) {
        if (!read_live_block(scan, offset, &header)) {
            return;
        }
        offset = scan->files->copied - run->copy_offset;
        size = fwrite(scan->bytes.data, 1, scan->bytes.size, scan->files->copies);
        scan->files->copied += size;
    } else if (!header.closed && header.kind == BLOCK_EVENTS) {
        block_read(scan->descriptor, offset, size, &scan->bytes);
    }
    Block block = {(uint32_t)offset, (uint32_t)size, header.lane,
                   header.number,    header.closed,  header.listed == header.depth,
                   header.is_kept,   header.start,   header.end};
    if (header.kind == BLOCK_SAMPLES) {
        VEC_PUSH(&run->sample_blocks, block);
    } else if (header.lane != 0) { /* else its writer had not begun */
        uint64_t end = header.closed ? header.end : last_time(buffer_span(&scan->bytes), header.start);
        run->end = time_max(run->end, run_time(run, end));
        VEC_PUSH(&run->blocks, block);
    }
}

static void add_table_block(Scan *scan, uint64_t offset, const BlockHeader *header) {
    block_read(scan->descriptor, offset + BLOCK_HEADER_SIZE, header->size - BLOCK_HEADER_SIZE, &scan->bytes);
    VEC_PUSH(&scan->tables, arena_copy(&scan->arena, buffer_span(&scan->bytes)));
}

static int compare_blocks(const void *left, const void *right) {
    const Block *a = left;
    const Block *b = right;
    return a->lane != b->lane ? (a->lane > b->lane) - (a->lane < b->lane)
                              : (a->number > b->number) - (a->number < b->number);
}

static void scan_blocks(Scan *scan, bool events, bool tables) {
    struct stat status;
    scan->length = fstat(scan->descriptor, &status) == 0 ? time_min((uint64_t)status.st_size, INT32_MAX) : 0;
    BlockHeader header;
    for (uint64_t offset = TRACE_HEADER_SIZE; find_block(scan, &offset, &header); offset += header.size) {
        scan->blocks_found++;
        if ((header.kind == BLOCK_EVENTS || header.kind == BLOCK_SAMPLES) && events) {
            add_ring_block(scan, offset, header);
        } else if (header.kind == BLOCK_TABLE && tables) {
            add_table_block(scan, offset, &header);
        }
    }
    VEC_SORT(&scan->run->blocks, compare_blocks);
}

/* A block that was still being written when it was copied lacks its end, so its lane stops there. */
static void stop_at_open_blocks(Run *run) {
    size_t kept = 0;
    VEC_EACH(const Block, block, &run->blocks) {
        const Block *last = kept ? &run->blocks.items[kept - 1] : NULL;
        if (!last || last->lane != block->lane || last->closed) {
            run->blocks.items[kept++] = *block;
        }
    }
    run->blocks.count = kept;
}

static void note_dropped(Run *run, const TraceHeader *header) {
    run->events_dropped = header->events_dropped;
    run->dropped_until = header->events_dropped ? run_time(run, header->dropped_until) : run->start;
}

static bool scan_live(Scan *scan, Error *error) {
    Run *run = scan->run;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    run->end = time_max(run->end, (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec);
    FILE *copies = scan->files->copies = scan->files->copies ? scan->files->copies : tmpfile();
    run->copy_offset = scan->files->copied;
    if (copies) {
        /* The tables come last, so that they hold every key that the events name. */
        scan_blocks(scan, true, false);
        scan_blocks(scan, false, true);
        stop_at_open_blocks(run);
    }
    if (!copies || fflush(copies) != 0 || ferror(copies)) {
        return ERROR_ERRNO(error, "cannot make a temporary copy of %s", run->path);
    }
    TraceHeader afterwards;
    if (!trace_header_read(scan->descriptor, run->path, &afterwards, error)) {
        return false;
    }
    note_dropped(run, &afterwards);
    return true;
}

static void scan_ended(Scan *scan, const TraceHeader *header) {
    Run *run = scan->run;
    scan_blocks(scan, true, true);
    note_dropped(run, header);
    run->bytes_missing = time_less(header->length, scan->length);
    run->blocks_damaged = time_less(header->blocks, scan->blocks_found);
}

/* A call that was killed while it waited has no event for that time, but it has samples. */
static void extend_to_sample(void *run, const Sample *sample) {
    ((Run *)run)->end = time_max(((Run *)run)->end, sample->time);
}

bool trace_add_run(Trace *trace, const char *path, Error *error) {
    TraceHeader header;
    int descriptor = trace_header_open(path, O_RDONLY, &header, error);
    if (descriptor < 0) {
        return false;
    }
    Run *run = ARENA_NEW(&trace->arena, Run, 1);
    *run = (Run){.index = trace->runs.count,
                 .path = trace_text(trace, span_of(path)),
                 .file = arena_string(&trace->arena, span_of(path)),
                 .program = trace_text(trace, span_of(header.program)),
                 .process_id = header.process_id,
                 .live = trace_header_is_live(&header, path),
                 .wants_cpu = header.control.cpu,
                 .start = header.start_ms * 1000000U,
                 .end = header.start_ms * 1000000U,
                 .clock_start = header.clock_start,
                 .recorders = header.recorders,
                 .calls_missed = header.calls_missed,
                 .has_paths = header.version > TRACE_OLDEST_VERSION,
                 .sample_interval = header.sample_interval,
                 .costs = header.costs};

    Scan scan = {.run = run, .files = trace->event_files, .descriptor = descriptor, .salt = header.salt};
    bool scanned = true;
    if (run->live) {
        scanned = scan_live(&scan, error);
        close(descriptor);
    } else {
        scan_ended(&scan, &header);
        event_files_keep(scan.files, run->file, descriptor);
    }
    if (scanned) {
        VEC_PUSH(&trace->runs, run);
        tables_load(trace, run, scan.tables.items, scan.tables.count,
                    FEWEST_KEY_IDS + scan.length / SMALLEST_KEY);
        kept_calls_settle(run);
        sample_blocks_visit(trace, run, run->end, UINT64_MAX, extend_to_sample, run);
    } else {
        VEC_FINISH(&run->blocks);
        VEC_FINISH(&run->sample_blocks);
    }
    buffer_finish(&scan.bytes);
    buffer_finish(&scan.again);
    arena_finish(&scan.arena);
    VEC_FINISH(&scan.tables);
    return scanned;
}

void trace_read_block(const Trace *trace, const Run *run, const Block *block, Buffer *bytes) {
    EventFiles *files = trace->event_files;
    int descriptor = run->live ? fileno(files->copies) : event_files_open(files, run->file);
    block_read(descriptor, run->copy_offset + block->offset, block->size, bytes);
}
