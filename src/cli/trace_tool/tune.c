#include "report/tune.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

int command_tune(int argc, char **argv) {
    CommandLine line = {
        .usage = "tune [DIR] [OPTION]...",
        .about = "A ! line for each method that was muted or is too tiny to time. Put the lines at\n"
                 "the top of userprf.cfg and rewrite the original program again, and those methods\n"
                 "get no probe at all.",
        .examples = "  prftrace tune | cat - userprf.cfg > tuned.cfg\n"
                    "  prfinstrument app.jar traced.jar -c tuned.cfg\n",
    };
    Session session = {.selection.takes_only_runs = true};
    if (session_begin(&session, &line, argc, argv)) {
        tune_write(&session.source.view, session.output.stream);
    }
    return session_end(&session);
}
