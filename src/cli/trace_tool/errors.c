#include "report/errors.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

enum { TEXT_ROWS = 40 };

int command_errors(int argc, char **argv) {
    size_t limit = LIMIT_UNSET;
    const Option option = {
        "limit", 'n', OPTION_NUMBER, &limit, "N", "at most N rows; 0 is all (default 40 in text)", NULL};
    CommandLine line = {
        .usage = "errors [DIR] [OPTION]...",
        .about = "The exceptions that left a traced method, by class: where each began, and the\n"
                 "traced method that stopped it. Exact for the whole run.",
        .examples = "  prftrace errors\n"
                    "  prftrace errors --method 'com.sample.billing.*' --format csv\n",
    };
    options_add(&line, &option, 1);
    Session session = {.writes_table = true};
    if (session_begin(&session, &line, argc, argv)) {
        errors_write(&session.source.view, session_limit(&session, limit, TEXT_ROWS), session.output);
    }
    return session_end(&session);
}
