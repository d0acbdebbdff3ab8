#include "report/export.h"
#include "cli/message.h"
#include "cli/trace_tool/commands.h"
#include "cli/trace_tool/session.h"

enum { EXPORT_CHROME, EXPORT_FOLDED, EXPORT_OTLP };

int command_export(int argc, char **argv) {
    static const char *const formats[] = {"chrome", "folded", "otlp", NULL};
    int format = EXPORT_CHROME;
    uint64_t shortest = SHORTEST_THAT_FITS;
    const Option options[] = {
        {"format", 0, OPTION_CHOICE, &format, "FORMAT", "a timeline, stacks with self ns, or spans", formats},
        {"shortest", 0, OPTION_DURATION, &shortest, "TIME", "leave out shorter calls (chrome keeps 500,000)",
         NULL},
    };
    CommandLine line = {
        .usage = "export [DIR] [OPTION]...",
        .about = "The trace for other viewers. Perfetto reads chrome, flame graph tools read\n"
                 "folded, speedscope reads both, and OpenTelemetry collectors take otlp.",
        .examples = "  prftrace export --format chrome --shortest 10us -o trace.json\n"
                    "  prftrace export --format folded -o trace.folded\n",
    };
    options_add(&line, options, COUNT_OF(options));
    Session session = {.selection.takes_samples = true};
    if (!session_begin(&session, &line, argc, argv)) {
        return session_end(&session);
    }
    if (format == EXPORT_CHROME) {
        export_chrome(&session.source.view, shortest, session.output.stream);
    } else if (format == EXPORT_OTLP) {
        export_otlp(&session.source.view, shortest == SHORTEST_THAT_FITS ? 0 : shortest,
                    session.output.stream);
    } else if (shortest != SHORTEST_THAT_FITS) {
        session.status = message_usage("--shortest is for --format chrome or otlp");
    } else {
        export_folded(&session.source.view, session.output.stream);
    }
    return session_end(&session);
}
