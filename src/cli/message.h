/* What both programs write to stderr, and how they end. Each call writes one line, in which names from the
 * input cannot steer the terminal. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "base/buffer.h"

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Names the program, and makes running out of memory or file size an ordinary failure. */
void message_init(const char *program);
const char *message_program(void);
/* Drops notes and plain lines; warnings and errors remain. */
void message_set_quiet(bool quiet);

void message_error(const char *format, ...) PRINTF_LIKE(1, 2);
void message_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void message_note(const char *format, ...) PRINTF_LIKE(1, 2);
/* A line without a label: a summary, say. */
void message_plain(const char *format, ...) PRINTF_LIKE(1, 2);
/* A line without a label that belongs to a warning or an error, so it is never dropped. */
void message_detail(const char *format, ...) PRINTF_LIKE(1, 2);
/* Reports wrong usage, points to --help and returns STATUS_USAGE. */
int message_usage(const char *format, ...) PRINTF_LIKE(1, 2);

/* On a terminal, once a run has lasted a while: a line that the next message replaces. */
void message_progress(const char *activity, size_t done, size_t total);

/* For `return message_finish(status)` in main: a result that did not reach stdout is a failure. */
int message_finish(int status);

#endif
