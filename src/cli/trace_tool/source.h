/* From a path and the options that choose runs, threads, periods and methods, to an open view. */
#ifndef CLI_TRACE_TOOL_SOURCE_H
#define CLI_TRACE_TOOL_SOURCE_H

#include "cli/options.h"
#include "report/view.h"
#include "trace/folder.h"

typedef struct {
    bool all;
    size_t process;
} RunChoice;

typedef struct {
    RunChoice runs;
    const char *thread, *from, *to, *method, *id;
    bool takes_only_runs, takes_wall_time;
    bool takes_samples; /* as any that takes wall time does */
    bool no_samples;
    const char *wall_time;
} Selection;

typedef struct {
    Trace trace;
    View view;
    size_t runs_skipped;
} Source;

#define DEFAULT_TRACE_FOLDER "prf-trace"

void run_choice_add_options(RunChoice *choice, CommandLine *line);
/* Lists the chosen runs, or says why there is none. Finish the folder either way. */
bool run_choice_list(const RunChoice *choice, const char *path, TraceFolder *folder);

void selection_add_options(Selection *selection, CommandLine *line);
/* Appends the options that narrow the view, as they were typed. */
void selection_describe(const Selection *selection, Buffer *out);
/* Names what it reads, and returns an exit status. Close the source either way. */
int source_open(Source *source, const char *path, const Selection *selection);
void source_print_notes(const Source *source);
/* Whether all chosen runs were read. If not, says so. */
bool source_check_complete(const Source *source);
void source_close(Source *source);

#endif
