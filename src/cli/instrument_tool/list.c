#include "base/java_name.h"
#include "base/text.h"
#include "cli/instrument_tool/run.h"

#include <stdio.h>

static int by_text(const void *a, const void *b) {
    return span_compare(*(const Span *)a, *(const Span *)b);
}

void run_print_targets(const Run *run) {
    Arena arena = {0};
    Buffer name = {0};
    Buffer line = {0};
    VEC(Span) lines = {0};
    VEC_EACH(const Target, target, &run->plan.targets) {
        const Rule *rule = target->method->rule;
        name.size = line.size = 0;
        java_name_append_method(&name, target->class->info->name, target->method->name,
                                target->method->descriptor);
        text_append_printable(&line, buffer_span(&name));
        buffer_printf(&line, "\t%s\t0x%04x\t%c\t%u\n", rule->id, rule->event_id, rule->level, rule->line);
        VEC_PUSH(&lines, arena_copy(&arena, buffer_span(&line)));
    }
    VEC_SORT(&lines, by_text);
    /* A class may be there several times, as in a multi-release JAR. */
    VEC_EACH(const Span, each, &lines) {
        if (each == lines.items || !span_equal(*each, each[-1])) {
            fwrite(each->data, 1, each->size, stdout);
        }
    }
    VEC_FINISH(&lines);
    buffer_finish(&line);
    buffer_finish(&name);
    arena_finish(&arena);
}
