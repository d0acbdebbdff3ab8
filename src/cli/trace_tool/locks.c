#include "report/locks.h"
#include "cli/message.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

enum { TEXT_ROWS = 20 };

int command_locks(int argc, char **argv) {
    static const char *const groupings[] = {"lock", "class", "site", "waiter", "holder", NULL};
    static const char *const orders[] = {"count", "time", "hold", "wait", NULL};
    int grouping = LOCKS_BY_LOCK;
    int order = LOCK_ORDER_COUNT;
    const char *pattern = NULL;
    size_t limit = LIMIT_UNSET;
    const Option options[] = {
        {"group", 'g', OPTION_CHOICE, &grouping, "BY", "one row for each", groupings},
        {"sort", 's', OPTION_CHOICE, &order, "KEY", "largest first", orders},
        {"lock", 0, OPTION_TEXT, &pattern, "NAME", "only these: AQS@135, 'CHM@*', a class or a site", NULL},
        {"limit", 'n', OPTION_NUMBER, &limit, "N", "at most N rows; 0 is all (default 20 in text)", NULL},
    };
    CommandLine line = {
        .usage = "locks [DIR] [OPTION]...",
        .about = "Locks and monitors by contention, with their hold and wait times. Then the\n"
                 "stacks that were blocked, and who held the lock meanwhile.",
        .examples = "  prfinstrument app.jar traced.jar --locks\n"
                    "  prftrace locks --sort time\n"
                    "  prftrace locks --group holder --lock AQS@135\n",
    };
    options_add(&line, options, COUNT_OF(options));
    Session session = {.writes_table = true, .selection.takes_only_runs = true};
    if (!session_begin(&session, &line, argc, argv)) {
        return session_end(&session);
    }
    if (grouping > LOCKS_BY_CLASS && order >= LOCK_ORDER_HOLD) {
        session.status =
            message_usage("--group %s has no %s times to sort by", groupings[grouping], orders[order]);
        return session_end(&session);
    }
    LocksOptions chosen = {(LockGrouping)grouping, (LockOrder)order, pattern,
                           session_limit(&session, limit, TEXT_ROWS)};
    locks_write(&session.source.view, &chosen, session.output);
    return session_end(&session);
}
