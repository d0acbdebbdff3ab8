#include "report/tree.h"
#include "cli/message.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

static const double TEXT_PERCENT = 0.1;

int command_tree(int argc, char **argv) {
    const char *callee = NULL;
    Pruning pruning = {.percent = -1};
    const Option options[] = {
        {"callers", 'c', OPTION_TEXT, &callee, "NAME", "turn the tree over: who called this method", NULL},
        {"depth", 'd', OPTION_NUMBER, &pruning.depth, "N", "at most N levels", NULL},
        {"min", 0, OPTION_PERCENT, &pruning.percent, "PERCENT",
         "leave out smaller branches (default 0.1% in text)", NULL},
    };
    CommandLine line = {
        .usage = "tree [DIR] [OPTION]...",
        .about = "The call tree of all threads, merged by path. With --method or --id, those\nmethods are "
                 "its roots.",
        .examples = "  prftrace tree --min 1%\n"
                    "  prftrace tree --method OrderService.place --depth 3\n"
                    "  prftrace tree --callers Database.query\n",
        .most_operands = 1,
    };
    options_add(&line, options, COUNT_OF(options));
    Session session = {.writes_table = true, .selection.takes_wall_time = true};
    if (!session_parse(&session, &line, argc, argv)) {
        return session_end(&session);
    }
    if (callee && session.selection.method) {
        return message_usage("give --callers or --method, not both");
    }
    if (callee) {
        session.selection.method = callee;
    }
    if (pruning.percent < 0) {
        pruning.percent = session.format == FORMAT_TEXT && !callee ? TEXT_PERCENT : 0;
    }
    if (session_open(&session, session_folder(&line))) {
        tree_write(&session.source.view, callee != NULL, pruning, session.output);
    }
    return session_end(&session);
}
