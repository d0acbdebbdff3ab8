/* Why something failed. A function that can fail returns false or NULL and fills an Error; its callers add
 * where it happened on the way up. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/buffer.h"

typedef struct {
    char text[2048];
} Error;

void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_place(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_errno(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each is false, for `return ERROR_SET(...)`. They are macros so that analysers see that too. */
#define ERROR_SET(...) (error_format(__VA_ARGS__), false)
/* Puts "<place>: " before the text. */
#define ERROR_AT(...) (error_format_place(__VA_ARGS__), false)
/* Sets "<text>: <what errno says>". */
#define ERROR_ERRNO(...) (error_format_errno(__VA_ARGS__), false)

#endif
