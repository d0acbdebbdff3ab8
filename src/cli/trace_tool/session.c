#include "cli/trace_tool/session.h"

#include "base/file.h"
#include "cli/message.h"
#include "trace/format.h"

bool session_parse(Session *session, CommandLine *line, int argc, char **argv) {
    static const char *const formats[] = {"text", "csv", "json", NULL};
    const Option options[] = {
        {"output", 'o', OPTION_TEXT, &session->output_path, "FILE", "write to this file", NULL},
        {"format", 0, OPTION_CHOICE, &session->format, "FORMAT", "how to write the table", formats},
    };
    selection_add_options(&session->selection, line);
    options_add(line, options, session->writes_table ? 2 : 1);
    return options_parse(line, argc, argv, &session->status);
}

const char *session_folder(const CommandLine *line) {
    return line->operand_count ? line->operands[0] : DEFAULT_TRACE_FOLDER;
}

/* All results are text, so a file with a zero byte, such as a JAR or a class, is not an earlier one. */
static const char *what_to_keep(const Session *session, const char *path) {
    enum { BYTES_TO_CHECK = 1 << 20 }; /* A JAR may begin with a launch script. */
    Span content;
    Error unreadable;
    if (!file_is_regular(path) || !file_map(path, &content, &unreadable)) {
        return NULL;
    }
    Span start = span_slice(content, 0, content.size < BYTES_TO_CHECK ? content.size : BYTES_TO_CHECK);
    bool is_trace = span_starts_with(start, TRACE_MAGIC);
    bool is_binary = span_find(start, 0) < start.size;
    file_unmap(&content);
    Arena arena = {0};
    const char *resolved = file_resolve(path, &arena);
    Span name = span_of(resolved ? resolved : path);
    const char *wall_time = session->selection.wall_time;
    bool is_configuration = span_ends_with(name, ".cfg") || span_ends_with(name, ".walltime") ||
                            (wall_time && file_is_same(path, wall_time));
    arena_finish(&arena);
    return is_trace           ? "a trace"
           : is_binary        ? "not text, and so not an earlier result"
           : is_configuration ? "a configuration file"
                              : NULL;
}

static bool open_output(Session *session) {
    session->output = (Output){stdout, (Format)session->format};
    const char *path = session->output_path;
    if (!path || strcmp(path, "-") == 0) {
        return true;
    }
    const char *kept = what_to_keep(session, path);
    if (kept) {
        message_error("cannot write %s: it is %s", path, kept);
        return false;
    }
    Error error;
    if (!output_file_open(&session->file, path, 0666, &error)) {
        message_error("%s", error.text);
        return false;
    }
    session->output.stream = session->file.stream;
    return true;
}

bool session_open(Session *session, const char *path) {
    session->status = source_open(&session->source, path, &session->selection);
    if (session->status == STATUS_DONE && !open_output(session)) {
        session->status = STATUS_FAILED;
    }
    return session->status == STATUS_DONE;
}

bool session_begin(Session *session, CommandLine *line, int argc, char **argv) {
    line->most_operands = 1;
    return session_parse(session, line, argc, argv) && session_open(session, session_folder(line));
}

int session_end(Session *session) {
    Error error;
    if (session->status == STATUS_DONE && session->file.stream &&
        !output_file_commit(&session->file, false, &error)) {
        message_error("%s", error.text);
        session->status = STATUS_FAILED;
    }
    if (session->status == STATUS_DONE) {
        fflush(stdout); /* The notes follow the table; main checks the stream. */
        source_print_notes(&session->source);
        session->status = source_check_complete(&session->source) ? STATUS_DONE : STATUS_FAILED;
    }
    output_file_finish(&session->file);
    source_close(&session->source);
    return session->status;
}

bool session_check_metric(Session *session, const Source *source, const char *option, Metric metric) {
    if (metric >= METRIC_CPU && !source->view.has_cpu) {
        message_error("%s %s needs CPU times or samples: run the program with -Dprf.cpu=true", option,
                      METRIC_NAMES[metric]);
        session->status = STATUS_FAILED;
    } else if (metric == METRIC_CHARGED && !source->view.wall_timed) {
        session->status = message_usage("%s charged needs --walltime", option);
    }
    return session->status == STATUS_DONE;
}

size_t session_limit(const Session *session, size_t given, size_t for_text) {
    return given != LIMIT_UNSET ? given : session->format == FORMAT_TEXT ? for_text : 0;
}
