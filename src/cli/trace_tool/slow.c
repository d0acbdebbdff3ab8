#include "report/slow.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"
#include "report/unfinished.h"

enum { SLOWEST_CALLS = 5, TEXT_THREADS = 20 };
static const double TEXT_PERCENT = 0.5;

int command_slow(int argc, char **argv) {
    size_t limit = LIMIT_UNSET;
    bool unfinished = false;
    Pruning pruning = {.percent = -1};
    const Option options[] = {
        {"limit", 'n', OPTION_NUMBER, &limit, "N", "how many calls (default 5)", NULL},
        {"depth", 'd', OPTION_NUMBER, &pruning.depth, "N", "at most N levels of each", NULL},
        {"min", 0, OPTION_PERCENT, &pruning.percent, "PERCENT",
         "leave out smaller branches (default 0.5% in text)", NULL},
        {"unfinished", 0, OPTION_FLAG, &unfinished, NULL,
         "instead, the stacks of the calls that have not ended", NULL},
    };
    CommandLine line = {
        .usage = "slow [DIR] [OPTION]...",
        .about = "The slowest requests, or without any the slowest outermost calls; with --method\n"
                 "or --id, the slowest calls of those. Each has its tree, with repeats folded.",
        .examples = "  prftrace slow\n"
                    "  prftrace slow --method OrderService.place -n 3\n"
                    "  prftrace slow --unfinished\n",
    };
    options_add(&line, options, COUNT_OF(options));
    Session session = {.writes_table = true, .selection.takes_wall_time = true};
    if (!session_begin(&session, &line, argc, argv)) {
        return session_end(&session);
    }
    if (pruning.percent < 0) {
        pruning.percent = session.format == FORMAT_TEXT ? TEXT_PERCENT : 0;
    }
    if (unfinished) {
        unfinished_write(&session.source.view, session_limit(&session, limit, TEXT_THREADS), session.output);
    } else {
        slow_write(&session.source.view, limit == LIMIT_UNSET ? SLOWEST_CALLS : limit, pruning,
                   session.output);
    }
    return session_end(&session);
}
