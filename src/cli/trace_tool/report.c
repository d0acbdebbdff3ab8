#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"
#include "report/methods.h"

enum { TEXT_ROWS = 40 };

int command_report(int argc, char **argv) {
    int sort = METRIC_TOTAL;
    int grouping = GROUP_METHOD;
    size_t limit = LIMIT_UNSET;
    const Option options[] = {
        {"sort", 's', OPTION_CHOICE, &sort, "COLUMN", "largest first", METRIC_NAMES},
        {"group", 'g', OPTION_CHOICE, &grouping, "BY", "one row for each", GROUPING_NAMES},
        {"limit", 'n', OPTION_NUMBER, &limit, "N", "at most N rows; 0 is all (default 40 in text)", NULL},
    };
    CommandLine line = {
        .usage = "report [DIR] [OPTION]...",
        .about = "Calls, errors, times and percentiles by method, for the whole run. TOTAL counts\n"
                 "a recursion once; SELF leaves out traced callees. ~ is sampled, >= is a minimum.",
        .examples = "  prftrace report --sort self --limit 10\n"
                    "  prftrace report --group package\n"
                    "  prftrace report --thread 'http-*' --from 30s --format json\n",
    };
    options_add(&line, options, COUNT_OF(options));
    Session session = {.writes_table = true, .selection.takes_wall_time = true};
    if (session_begin(&session, &line, argc, argv) &&
        session_check_metric(&session, &session.source, "--sort", (Metric)sort)) {
        MethodsOptions chosen = {(Grouping)grouping, (Metric)sort, session_limit(&session, limit, TEXT_ROWS)};
        methods_write(&session.source.view, &chosen, session.output);
    }
    return session_end(&session);
}
