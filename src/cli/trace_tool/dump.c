#include "report/dump.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

int command_dump(int argc, char **argv) {
    int name = NAME_SIGNATURE;
    int cut = CUT_FRONT;
    const Option options[] = {
        {"name", 0, OPTION_CHOICE, &name, "STYLE", "how much of a method's name to write", NAME_STYLES},
        {"cut", 0, OPTION_CHOICE, &cut, "PART", "where to cut an exception's name to 32 characters",
         CUT_STYLES},
    };
    CommandLine line = {
        .usage = "dump [DIR] [OPTION]...",
        .about = "Every entry and exit in time order, in the columns of Hitachi's 'cprfed -CSV'.",
        .examples = "  prftrace dump -o trace.csv\n"
                    "  prftrace dump --name class --cut none --thread main --from 09:45\n",
    };
    options_add(&line, options, COUNT_OF(options));
    Session session = {0};
    if (session_begin(&session, &line, argc, argv)) {
        dump_write(&session.source.view, (NameStyle)name, (CutStyle)cut, session.output.stream);
    }
    return session_end(&session);
}
