#include "base/error.h"

#include <errno.h>
#include <stdio.h>

/* An overlong text loses its start: the cause comes last. */
static void compose(Error *error, const char *cause, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

static void compose(Error *error, const char *cause, const char *format, va_list arguments) {
    Buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    if (*cause) {
        buffer_printf(&text, ": %s", cause);
    }
    size_t excess = text.size < sizeof error->text ? 0 : text.size - sizeof error->text + 1;
    memcpy(error->text, buffer_string(&text) + excess, text.size - excess + 1);
    buffer_finish(&text);
}

void error_format(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, "", format, arguments);
    va_end(arguments);
}

void error_format_place(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->text, format, arguments);
    va_end(arguments);
}

void error_format_errno(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    compose(error, cause, format, arguments);
    va_end(arguments);
}
