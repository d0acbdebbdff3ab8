#include "base/duration.h"
#include "base/file.h"
#include "cli/message.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/source.h"
#include "trace/header.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define LONGEST_THRESHOLD UINT64_C(86400000000000)

enum { SETTING_LEVEL, SETTING_THRESHOLD, SETTING_CPU, SETTING_ADAPTIVE };

enum { LONGEST_WAIT_SECONDS = 5 };

static const char *const ADAPTIVE_NAMES[] = {
    [ADAPTIVE_FALSE] = "false", [ADAPTIVE_TRUE] = "true", [ADAPTIVE_AUTO] = "auto", NULL};

static bool parse_adaptive(const char *text, Adaptive *adaptive) {
    int found = options_find_choice(ADAPTIVE_NAMES, text);
    *adaptive = found < 0 ? ADAPTIVE_FALSE : (Adaptive)found;
    return found >= 0;
}

static bool parse_flag(const char *text, bool *flag) {
    static const char *const words[] = {"false", "true", NULL};
    int found = options_find_choice(words, text);
    *flag = found == 1;
    return found >= 0;
}

static bool parse_level(const char *text, uint8_t *level) {
    static const char *const words[] = {"off", "A", "B", "C", "standard", "advanced", "maintenance", NULL};
    int found = options_find_choice(words, text);
    *level = (uint8_t)(found <= 0 ? 0 : 'A' + (found - 1) % 3);
    return found >= 0;
}

/* Which setting "name=value" or "prf.name=value" is, or -1. */
static int setting_of(const char *assignment) {
    static const char *const names[] = {"level=", "threshold=", "cpu=", "adaptive="};
    Span text = span_of(assignment);
    text = span_from(text, span_starts_with(text, "prf.") ? strlen("prf.") : 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_starts_with(text, names[i])) {
            return (int)i;
        }
    }
    return -1;
}

static bool assign(Control *control, const char *assignment) {
    const char *value = strchr(assignment, '=');
    switch (value ? setting_of(assignment) : -1) {
    case SETTING_LEVEL:
        return parse_level(value + 1, &control->level);
    case SETTING_THRESHOLD:
        return duration_parse(value + 1, &control->threshold) && control->threshold <= LONGEST_THRESHOLD;
    case SETTING_CPU:
        return parse_flag(value + 1, &control->cpu);
    case SETTING_ADAPTIVE:
        return parse_adaptive(value + 1, &control->adaptive);
    default:
        return false;
    }
}

static void print_control(const char *path, Control control) {
    char level[] = {(char)(control.level >= 'A' && control.level <= 'C' ? control.level : '?'), '\0'};
    /* In the largest unit that is exact, so that the line can be given back to `set`. */
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t threshold = control.threshold;
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && threshold % 1000 == 0; unit++) {
        threshold /= 1000;
    }
    message_plain("Run %.*s", SPAN_ARG(file_folder_of(span_of(path))));
    printf("level=%s threshold=%" PRIu64 "%s cpu=%s adaptive=%s\n", control.level ? level : "off", threshold,
           threshold ? units[unit] : "", control.cpu ? "true" : "false", ADAPTIVE_NAMES[control.adaptive]);
}

typedef enum { RUN_SET, RUN_ENDED, RUN_FAILED } Result;

static Result set_run(const char *path, char **assignments, size_t count) {
    TraceHeader header;
    Error error;
    int descriptor = trace_header_open(path, count ? O_RDWR : O_RDONLY, &header, &error);
    if (descriptor < 0) {
        message_error("%s", error.text);
        return RUN_FAILED;
    }
    for (size_t i = 0; i < count; i++) {
        assign(&header.control, assignments[i]);
    }
    Result result = RUN_SET;
    if (count && !trace_header_is_live(&header, path)) {
        result = RUN_ENDED;
    } else if (header.version == 1 && header.control.adaptive == ADAPTIVE_AUTO) {
        message_error("%s is written by an older runtime, which has no adaptive=auto; rewrite the program",
                      path);
        result = RUN_FAILED;
    } else if (count && !trace_header_set_control(descriptor, path, header.control, &error)) {
        message_error("%s", error.text);
        result = RUN_FAILED;
    } else {
        bool holds = !count || trace_header_await_control(descriptor, path, LONGEST_WAIT_SECONDS);
        print_control(path, header.control);
        if (!holds) {
            message_warning("the JVM has not taken the change up within %d seconds; it will once it goes on",
                            LONGEST_WAIT_SECONDS);
        }
    }
    close(descriptor);
    return result;
}

static int set_runs(const RunChoice *choice, const char *path, char **assignments, size_t count) {
    size_t results[RUN_FAILED + 1] = {0};
    TraceFolder folder;
    if (run_choice_list(choice, path, &folder)) {
        VEC_EACH(const FoundRun, run, &folder.runs) {
            results[set_run(run->path, assignments, count)]++;
        }
    }
    trace_folder_finish(&folder);
    if (results[RUN_ENDED] && !results[RUN_SET]) {
        message_error(choice->all ? "every run in %s has ended"
                                  : "the newest run in %s has ended; --all sets any that has not",
                      path);
    }
    return results[RUN_SET] && !results[RUN_FAILED] ? STATUS_DONE : STATUS_FAILED;
}

int command_set(int argc, char **argv) {
    RunChoice choice = {0};
    CommandLine line = {
        .usage = "set [DIR] [SETTING]... [OPTION]...",
        .about =
            "Changes what a running JVM records, from its next traced call on, and prints\nits settings.\n\n"
            "Settings:\n"
            "  level=off|A|B|C           which rules are active\n"
            "  threshold=TIME            shorter calls are counted, but leave no events\n"
            "  cpu=true|false            record CPU time as well\n"
            "  adaptive=auto|true|false  mute hot, tiny methods; also count them; or\n"
            "                            time every call",
        .examples = "  prftrace set level=B\n"
                    "  prftrace set /var/log/app/prf-trace threshold=2ms cpu=true --all\n",
        .most_operands = SIZE_MAX,
    };
    run_choice_add_options(&choice, &line);
    int status = STATUS_DONE;
    if (!options_parse(&line, argc, argv, &status)) {
        return status;
    }
    size_t first = line.operand_count && (!strchr(line.operands[0], '=') || file_is_folder(line.operands[0]));
    for (size_t i = first; i < line.operand_count; i++) {
        if (!assign(&(Control){0}, line.operands[i])) {
            return message_usage(
                "'%s' is not one of level=off|A|B|C, threshold=TIME (such as 2ms, a day at most), "
                "cpu=true|false and adaptive=auto|true|false",
                line.operands[i]);
        }
    }
    return set_runs(&choice, first ? line.operands[0] : DEFAULT_TRACE_FOLDER, line.operands + first,
                    line.operand_count - first);
}
