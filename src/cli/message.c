#include "cli/message.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 500, PROGRESS_INTERVAL_MS = 100 };

typedef struct {
    const char *word;
    const char *colour;
    bool essential;
} Label;

static const Label ERROR_LABEL = {"error", "1;31", true};
static const Label WARNING_LABEL = {"warning", "1;33", true};
static const Label NOTE_LABEL = {"note", "1;36", false};
static const Label PLAIN_LABEL = {NULL, NULL, false};
static const Label DETAIL_LABEL = {NULL, NULL, true};

static struct {
    const char *program;
    bool quiet, terminal, colour, progress_shown;
    int64_t next_progress_ms;
} state;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void out_of_memory(void) {
    fprintf(stderr, "%s: error: out of memory\n", state.program);
    _exit(STATUS_FAILED);
}

void message_init(const char *program) {
    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    state.program = program;
    state.terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    state.colour = state.terminal && !(no_colour && *no_colour);
    state.next_progress_ms = now_ms() + FIRST_PROGRESS_MS;
    memory_on_exhaustion(out_of_memory);
    signal(SIGXFSZ, SIG_IGN);
}

const char *message_program(void) {
    return state.program;
}

void message_set_quiet(bool quiet) {
    state.quiet = quiet;
}

static void clear_progress(void) {
    if (state.progress_shown) {
        fputs("\r\033[K", stderr);
        state.progress_shown = false;
    }
}

static void write_line(const Label *label, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void write_line(const Label *label, const char *format, va_list arguments) {
    if (state.quiet && !label->essential) {
        return;
    }
    Buffer text = {0};
    Buffer line = {0};
    if (label->word && state.colour) {
        buffer_printf(&line, "%s: \033[%sm%s:\033[0m ", state.program, label->colour, label->word);
    } else if (label->word) {
        buffer_printf(&line, "%s: %s: ", state.program, label->word);
    }
    buffer_vprintf(&text, format, arguments);
    text_append_printable(&line, buffer_span(&text));
    buffer_u8(&line, '\n');
    clear_progress();
    fwrite(line.data, 1, line.size, stderr);
    buffer_finish(&text);
    buffer_finish(&line);
}

#define WRITE_LINE(label, format)                                                                            \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        write_line(label, format, arguments);                                                                \
        va_end(arguments);                                                                                   \
    } while (0)

void message_error(const char *format, ...) {
    WRITE_LINE(&ERROR_LABEL, format);
}

void message_warning(const char *format, ...) {
    WRITE_LINE(&WARNING_LABEL, format);
}

void message_note(const char *format, ...) {
    WRITE_LINE(&NOTE_LABEL, format);
}

void message_plain(const char *format, ...) {
    WRITE_LINE(&PLAIN_LABEL, format);
}

void message_detail(const char *format, ...) {
    WRITE_LINE(&DETAIL_LABEL, format);
}

int message_usage(const char *format, ...) {
    WRITE_LINE(&ERROR_LABEL, format);
    message_detail("Try '%s --help'.", state.program);
    return STATUS_USAGE;
}

void message_progress(const char *activity, size_t done, size_t total) {
    if (state.terminal && !state.quiet && now_ms() >= state.next_progress_ms) {
        state.next_progress_ms = now_ms() + PROGRESS_INTERVAL_MS;
        state.progress_shown = true;
        fprintf(stderr, "\r%s %zu of %zu\033[K", activity, done, total);
    }
}

int message_finish(int status) {
    clear_progress();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        message_error("cannot write to standard output: %s", strerror(errno));
        return STATUS_FAILED;
    }
    return status;
}
