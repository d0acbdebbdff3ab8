#include "report/sql.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

enum { TEXT_ROWS = 40 };

int command_sql(int argc, char **argv) {
    size_t limit = LIMIT_UNSET;
    const Option option = {
        "limit", 'n', OPTION_NUMBER, &limit, "N", "at most N rows; 0 is all (default 40 in text)", NULL};
    CommandLine line = {
        .usage = "sql [DIR] [OPTION]...",
        .about = "The SQL statements by total time, with their calls per request. One that a\n"
                 "request runs in a loop is flagged N+1, with the method that issues it.",
        .examples = "  prftrace sql\n"
                    "  prftrace sql --method '*from customer*' --format json\n",
    };
    options_add(&line, &option, 1);
    Session session = {.writes_table = true};
    if (session_begin(&session, &line, argc, argv)) {
        sql_write(&session.source.view, session_limit(&session, limit, TEXT_ROWS), session.output);
    }
    return session_end(&session);
}
