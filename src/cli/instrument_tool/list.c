#include "base/java_name.h"
#include "base/text.h"
#include "cli/instrument_tool/run.h"

#include <stdio.h>

static int by_text(const void *a, const void *b) {
    return span_compare(*(const Span *)a, *(const Span *)b);
}

static Span make_line(MemberRef method, Span id, unsigned event_id, int level, unsigned number,
                      Arena *arena) {
    Buffer name = {0};
    Buffer line = {0};
    java_name_append_method(&name, method.owner, method.name, method.descriptor);
    text_append_printable(&line, buffer_span(&name));
    buffer_printf(&line, "\t%.*s\t0x%04x\t%c\t%u\n", SPAN_ARG(id), event_id, level, number);
    Span kept = arena_copy(arena, buffer_span(&line));
    buffer_finish(&line);
    buffer_finish(&name);
    return kept;
}

void run_print_targets(const Run *run) {
    Arena arena = {0};
    VEC(Span) lines = {0};
    VEC_EACH(const ClassPlan, class, &run->plan.classes) {
        for (size_t i = 0; class->targets && i < class->info->methods.count; i++) {
            const Rule *rule = class->methods[i].rule;
            const MethodInfo *method = &class->info->methods.items[i];
            if (rule) {
                MemberRef target = {class->info->name, method->name, method->descriptor};
                VEC_PUSH(&lines, make_line(target, span_of(rule->id), rule->event_id, rule->level, rule->line,
                                           &arena));
            }
        }
    }
    VEC_EACH(const PlannedPoint, point, &run->plan.points) {
        if (point->event_id) {
            VEC_PUSH(&lines,
                     make_line(point->method, span_of(point->id), point->event_id, point->level, 0, &arena));
        }
    }
    VEC_SORT(&lines, by_text);
    /* A class may be there several times, as in a multi-release JAR. */
    VEC_EACH(const Span, each, &lines) {
        if (each == lines.items || !span_equal(*each, each[-1])) {
            fwrite(each->data, 1, each->size, stdout);
        }
    }
    VEC_FINISH(&lines);
    arena_finish(&arena);
}
