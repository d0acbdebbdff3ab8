#include "cli/message.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"
#include "report/page/page.h"

#define DEFAULT_PAGE "prf-report.html"

int command_html(int argc, char **argv) {
    CommandLine line = {
        .usage = "html [DIR] [OPTION]...",
        .about = "Writes one page that works offline, by default " DEFAULT_PAGE ": a flame graph,\n"
                 "the methods with histograms, a timeline of the slowest calls, and the errors.",
        .examples = "  prftrace html\n"
                    "  prftrace html --method OrderService.place -o place.html\n",
        .most_operands = 1,
    };
    Session session = {.output_path = DEFAULT_PAGE, .selection.takes_wall_time = true};
    if (!session_parse(&session, &line, argc, argv)) {
        return session_end(&session);
    }
    if (strcmp(session.output_path, "-") == 0) {
        return message_usage("html writes a file; give -o its name");
    }
    if (session_open(&session, session_folder(&line))) {
        Buffer filters = {0};
        selection_describe(&session.selection, &filters);
        page_write(&session.source.view, buffer_string(&filters), session.output.stream);
        buffer_finish(&filters);
    }
    int status = session_end(&session);
    if (status == STATUS_DONE) {
        message_plain("Wrote %s; open it in a browser.", session.output_path);
    }
    return status;
}
