#include "resolve/findings.h"

void findings_add(Findings *findings, FindingKind kind, const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    ARENA_PUSH(&findings->arena, &findings->of_kind[kind],
               arena_string(&findings->arena, buffer_span(&text)));
    buffer_finish(&text);
}

void findings_finish(Findings *findings) {
    arena_finish(&findings->arena);
    *findings = (Findings){0};
}
