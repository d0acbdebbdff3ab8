#include "trace/header.h"

#include "base/cursor.h"
#include "base/file.h"
#include "runtime_contract.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { CONTROL_UNKNOWN = 0xf800 };
enum { MOST_LOCK_FILES = 4096 };
enum { GATES_OFFSET = 88, POLLS_PER_SECOND = 200 };

static Control parse_control(uint64_t word, uint64_t version) {
    uint64_t unknown = word & (version == 1 ? CONTROL_UNKNOWN | CONTROL_WORD_AUTO : CONTROL_UNKNOWN);
    return (Control){.level = word & CONTROL_WORD_LEVEL,
                     .cpu = (word & CONTROL_WORD_CPU) != 0,
                     .adaptive = word & CONTROL_WORD_ADAPTIVE          ? ADAPTIVE_TRUE
                                 : word & ~unknown & CONTROL_WORD_AUTO ? ADAPTIVE_AUTO
                                                                       : ADAPTIVE_FALSE,
                     .threshold = word >> CONTROL_WORD_THRESHOLD_SHIFT,
                     .unknown_bits = unknown};
}

static bool parse(Span bytes, const char *path, TraceHeader *header, Error *error) {
    Cursor cursor = cursor_over(bytes);
    if (!span_is(cursor_take(&cursor, 8), TRACE_MAGIC)) {
        return ERROR_SET(error, "%s is %s", path, bytes.size ? "not a trace file" : "empty");
    }
    uint64_t version = cursor_le64(&cursor);
    if (version > TRACE_VERSION) {
        return ERROR_SET(error, "%s is in trace format %" PRIu64 ", and this prftrace reads up to format %d",
                         path, version, TRACE_VERSION);
    }
    if (bytes.size < TRACE_HEADER_SIZE) {
        return ERROR_SET(error, "%s is cut off within its header", path);
    }
    header->version = version;
    header->control = parse_control(cursor_le64(&cursor), version);
    header->salt = cursor_le64(&cursor);
    header->start_ms = cursor_le64(&cursor);
    header->clock_start = cursor_le64(&cursor);
    header->process_id = cursor_le64(&cursor);
    header->sample_interval = cursor_le64(&cursor);
    header->costs.call = cursor_le64(&cursor);
    header->costs.call_inside = cursor_le64(&cursor);
    header->costs.cpu = cursor_le64(&cursor);
    cursor = cursor_at(bytes, TRACE_SAMPLING_OFFSET);
    header->costs.samples = cursor_le64(&cursor);
    header->costs.sampling = cursor_le64(&cursor);
    header->costs.paused = cursor_le64(&cursor);
    cursor = cursor_at(bytes, TRACE_COUNTERS_OFFSET);
    header->length = cursor_le64(&cursor);
    header->events_dropped = cursor_le64(&cursor);
    header->dropped_until = cursor_le64(&cursor);
    header->calls_missed = cursor_le64(&cursor);
    header->recorders = cursor_le64(&cursor);
    header->blocks = cursor_le64(&cursor);
    memcpy(header->program, bytes.data + TRACE_PROGRAM_OFFSET, sizeof header->program - 1);
    header->program[sizeof header->program - 1] = '\0';
    return true;
}

bool trace_header_read(int descriptor, const char *path, TraceHeader *header, Error *error) {
    uint8_t bytes[TRACE_HEADER_SIZE];
    ssize_t size = pread(descriptor, bytes, sizeof bytes, 0);
    return size < 0 ? ERROR_ERRNO(error, "cannot read %s", path)
                    : parse((Span){bytes, (size_t)size}, path, header, error);
}

int trace_header_open(const char *path, int flags, TraceHeader *header, Error *error) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int descriptor = open(path, flags | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        error_format_errno(error, "cannot open %s", path);
    } else if (!trace_header_read(descriptor, path, header, error)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

static bool is_locked(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    bool locked = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return locked;
}

bool trace_header_is_live(const TraceHeader *header, const char *path) {
    Buffer name = {0};
    bool live = false;
    /* The first recorder and the newest are the likeliest to be alive. */
    for (uint64_t age = 0; !live && age < header->recorders && age < MOST_LOCK_FILES; age++) {
        name.size = 0;
        buffer_printf(&name, "%.*s/lock-%" PRIu64, SPAN_ARG(file_folder_of(span_of(path))),
                      age ? header->recorders + 1 - age : 1);
        live = is_locked(buffer_string(&name));
    }
    buffer_finish(&name);
    return live;
}

bool trace_header_set_control(int descriptor, const char *path, Control control, Error *error) {
    uint64_t value = control.unknown_bits | control.level | (control.cpu ? CONTROL_WORD_CPU : 0) |
                     (control.adaptive == ADAPTIVE_TRUE ? CONTROL_WORD_ADAPTIVE : 0) |
                     (control.adaptive == ADAPTIVE_AUTO ? CONTROL_WORD_AUTO : 0) |
                     control.threshold << CONTROL_WORD_THRESHOLD_SHIFT;
    uint8_t little_endian[8];
    for (size_t i = 0; i < sizeof little_endian; i++) {
        little_endian[i] = (uint8_t)(value >> 8 * i);
    }
    memcpy(&value, little_endian, sizeof value);
    void *header = mmap(NULL, TRACE_HEADER_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (header == MAP_FAILED) {
        return ERROR_ERRNO(error, "cannot write %s", path);
    }
    ((volatile uint64_t *)header)[TRACE_CONTROL_OFFSET / sizeof value] = value;
    munmap(header, TRACE_HEADER_SIZE);
    return true;
}

/* Without a watcher, the next traced call looks at the control word itself. */
static bool is_control_pending(int descriptor, const char *path) {
    uint8_t bytes[TRACE_HEADER_SIZE];
    TraceHeader header;
    Error ignored;
    Span span = {bytes, sizeof bytes};
    if (pread(descriptor, bytes, sizeof bytes, 0) != sizeof bytes || !parse(span, path, &header, &ignored)) {
        return false;
    }
    Cursor control = cursor_at(span, TRACE_CONTROL_OFFSET);
    Cursor gates = cursor_at(span, GATES_OFFSET);
    bool differs = cursor_le64(&gates) != cursor_le64(&control);
    uint32_t watchers = cursor_le32(&gates);
    uint32_t behind = cursor_le32(&gates);
    return (behind || (differs && watchers)) && trace_header_is_live(&header, path);
}

bool trace_header_await_control(int descriptor, const char *path, unsigned seconds) {
    for (unsigned polls = 0; is_control_pending(descriptor, path); polls++) {
        if (polls == seconds * POLLS_PER_SECOND) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / POLLS_PER_SECOND}, NULL);
    }
    return true;
}
