#include "cli/instrument_tool/configuration.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/message.h"
#include "resolve/jdk.h"

#include <errno.h>
#include <limits.h>
#include <time.h>
#include <unistd.h>

enum { FILE_LIMIT = 64 << 20, CONTEXT_CHARACTERS = 100 };

static const char DEFAULT_NAME[] = "userprf.cfg";

void configuration_log(bool essential, const char *format, ...) {
    time_t now = time(NULL);
    struct tm parts;
    char date[64];
    strftime(date, sizeof date, "%a %b %e %H:%M:%S %Y", localtime_r(&now, &parts));
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    (essential ? message_detail : message_plain)("[UPR]<%s>%s", date, buffer_string(&text));
    buffer_finish(&text);
}

static const char *absolute(const char *path, Arena *arena) {
    char folder[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof folder)) {
        return path;
    }
    path += span_starts_with(span_of(path), "./") ? 2 : 0;
    return arena_printf(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, path);
}

static const char *default_path(const char *jdk_home, Arena *arena) {
    if (access(DEFAULT_NAME, F_OK) == 0) {
        return DEFAULT_NAME;
    }
    jdk_home = jdk_home ? jdk_home : jdk_default_home(arena);
    const char *in_jdk = jdk_home ? arena_printf(arena, "%s/usrconf/%s", jdk_home, DEFAULT_NAME) : NULL;
    return in_jdk && access(in_jdk, F_OK) == 0 ? in_jdk : DEFAULT_NAME;
}

static void append_shown(Buffer *out, Span text) {
    for (size_t count = 0; text.size; count++) {
        if (count == CONTEXT_CHARACTERS) {
            buffer_text(out, "...");
            return;
        }
        Span character = text;
        int32_t code = text_take_character(&text);
        character.size -= text.size;
        text_append_printable(out, code == '\t' ? span_of(" ") : character);
    }
}

static void show_line(const RuleProblem *problem) {
    Span before = span_slice(problem->text, 0, problem->position);
    Buffer line = {0};
    for (size_t count = text_count_characters(before); count > CONTEXT_CHARACTERS; count--) {
        text_take_character(&before);
    }
    buffer_text(&line, before.size < problem->position ? "..." : "");
    append_shown(&line, before);
    int column = (int)text_count_characters(buffer_span(&line));
    append_shown(&line, span_from(problem->text, problem->position));
    message_detail("    %s", buffer_string(&line));
    message_detail("    %*s^ %s", column, "", problem->cause);
    buffer_finish(&line);
}

static void report_problem(const RuleProblem *problem, const char *path) {
    if (problem->event_id) {
        configuration_log(true, "Event ID is invalid value.<file=%s><eventID=%s>", path, problem->event_id);
    } else {
        configuration_log(true, "Failed to parse setting file.<file=%s><line=%u>", path, problem->line);
    }
    if (problem->text.size) {
        show_line(problem);
    } else {
        message_detail("    %s", problem->cause);
    }
}

static bool read_file(const char *path, bool is_default, Buffer *content) {
    Error error;
    if (file_read(path, FILE_LIMIT, content, &error)) {
        return true;
    }
    if (errno != ENOENT && errno != ENOTDIR) {
        configuration_log(true, "Failed to open setting file.<file=%s>", path);
        message_detail("    %s", error.text);
        return false;
    }
    configuration_log(true, "Setting file not found.<file=%s>", path);
    if (is_default) {
        message_detail("    name one with -c, or start one with: prfinstrument --init IN > userprf.cfg");
    }
    return false;
}

bool configuration_load(RuleSet *rules, const char *path, const char *jdk_home, bool is_optional) {
    *rules = (RuleSet){0};
    Arena arena = {0};
    Buffer content = {0};
    const char *file = absolute(path ? path : default_path(jdk_home, &arena), &arena);
    bool is_absent = is_optional && !path && access(file, F_OK) != 0;
    bool is_read = !is_absent && read_file(file, !path, &content);
    if (is_read) {
        rules_parse(rules, buffer_span(&content));
        VEC_EACH(const RuleProblem, problem, &rules->problems) {
            report_problem(problem, file);
        }
        if (rules->rules.count) {
            configuration_log(false, "User Extended PRF started successfully.<file=%s>", file);
        } else if (!is_optional || rules->problems.count) {
            configuration_log(true, "No valid settings in setting file.<file=%s>", file);
        }
    }
    buffer_finish(&content);
    arena_finish(&arena);
    return rules->rules.count > 0 || is_absent || (is_optional && is_read && rules->problems.count == 0);
}
