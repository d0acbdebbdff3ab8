#include "base/memory.h"
#include "cli/message.h"
#include "cli/trace_tool/commands.h"

#include <jansson.h>
#include <time.h>

static const struct {
    const char *name;
    Command *run;
    const char *answers;
} COMMANDS[] = {
    {"report", command_report, "where the time went: calls, times and percentiles by method"},
    {"tree", command_tree, "the merged call tree, or the callers of a method"},
    {"slow", command_slow, "why single calls were slow, and what is still running"},
    {"errors", command_errors, "exceptions: where they began and what stopped them"},
    {"sql", command_sql, "statements by time, and those that a request runs in a loop"},
    {"locks", command_locks, "contention and hold times of locks, and who was in the way"},
    {"diff", command_diff, "what changed between two runs; can fail a pipeline"},
    {"html", command_html, "one offline page: flame graph, methods, timeline and errors"},
    {"dump", command_dump, "every event, as Hitachi PRF CSV"},
    {"export", command_export, "the trace for Perfetto, speedscope, flame graphs and Jaeger"},
    {"set", command_set, "change the level, threshold or clocks of a running JVM"},
    {"tune", command_tune, "the ! lines that take the probes out of muted and tiny methods"},
};

static int print_help(void) {
    puts("Usage: prftrace COMMAND [DIR] [OPTION]...\n\n"
         "Reads the newest run in DIR (default prf-trace) that a program rewritten by\n"
         "prfinstrument has recorded, or is recording.\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        printf("  %-8s%s\n", COMMANDS[i].name, COMMANDS[i].answers);
    }
    puts("\nExamples:\n"
         "  prftrace report --sort self\n"
         "  prftrace slow --method OrderService.place\n"
         "  prftrace diff baseline prf-trace --fail-over 10%\n\n"
         "'prftrace COMMAND --help' lists a command's options.\n'prftrace --version' gives the version.");
    return STATUS_DONE;
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        return message_usage("a command is missing, such as 'prftrace report'");
    }
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        return run(3, (char *[]){argv[0], argv[2], "--help", NULL});
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        return print_help();
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("prftrace " PRF_VERSION);
        return STATUS_DONE;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(argv[1], COMMANDS[i].name) == 0) {
            return COMMANDS[i].run(argc - 1, argv + 1);
        }
    }
    return message_usage("'%s' is no command; the command comes first, as in 'prftrace report DIR'", argv[1]);
}

int main(int argc, char **argv) {
    message_init("prftrace");
    json_set_alloc_funcs(memory_alloc, free);
    tzset();
    return message_finish(run(argc, argv));
}
