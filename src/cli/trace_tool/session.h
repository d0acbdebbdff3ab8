/* What the commands that read one trace have in common: parse, open, write somewhere, say the notes. */
#ifndef CLI_TRACE_TOOL_SESSION_H
#define CLI_TRACE_TOOL_SESSION_H

#include "base/output_file.h"
#include "cli/trace_tool/source.h"
#include "report/summary.h"
#include "report/table.h"

typedef struct {
    Selection selection;
    bool writes_table; /* so it takes --format */
    int format;
    const char *output_path; /* NULL for standard output */

    int status;
    Source source;
    OutputFile file;
    Output output;
} Session;

/* An option's value until it is given. */
#define LIMIT_UNSET SIZE_MAX

/* Adds the common options to the command's own, and parses. False if the command is over. */
bool session_parse(Session *session, CommandLine *line, int argc, char **argv);
/* The DIR operand, or its default. */
const char *session_folder(const CommandLine *line);
/* Opens the trace at `path`, and the output. */
bool session_open(Session *session, const char *path);
/* Parses and opens, for a command whose only operand is DIR. */
bool session_begin(Session *session, CommandLine *line, int argc, char **argv);
/* Puts the output in place, prints the notes and returns the exit status. Call it whatever happened before.
 */
int session_end(Session *session);

/* Whether an open source has what `metric` needs. If not, says what `option` lacks, and fails the session. */
bool session_check_metric(Session *session, const Source *source, const char *option, Metric metric);

/* Text is for reading, so it has a limit unless one is given; data formats have none. */
size_t session_limit(const Session *session, size_t given, size_t for_text);

#endif
