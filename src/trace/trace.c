#include "trace/trace.h"

#include "base/hash.h"
#include "base/java_name.h"
#include "base/text.h"
#include "trace/migration.h"
#include "trace/paths.h"

/* A method, a failure or a point's traits by its identity, whose first byte says which. */
typedef struct Name {
    void *entry;
    UT_hash_handle hh;
} Name;

static Name *find_name(Trace *trace, Span identity) {
    Name *name = NULL;
    HASH_FIND(hh, trace->names, identity.data, identity.size, name);
    if (!name) {
        name = ARENA_NEW(&trace->arena, Name, 1);
        Span kept = arena_copy(&trace->arena, identity);
        HASH_ADD_KEYPTR(hh, trace->names, kept.data, kept.size, name);
    }
    return name;
}

/* `kind` keeps apart the things that the same spans could name. */
static Name *find_named(Trace *trace, uint8_t kind, const Span *parts, size_t count) {
    Buffer identity = {0};
    buffer_u8(&identity, kind);
    for (size_t i = 0; i < count; i++) {
        buffer_be32(&identity, (uint32_t)parts[i].size);
        buffer_append(&identity, parts[i]);
    }
    Name *name = find_name(trace, buffer_span(&identity));
    buffer_finish(&identity);
    return name;
}

void trace_append_text(Buffer *out, Span text) {
    size_t start = out->size;
    text_append_utf8(out, text);
    for (size_t i = start; i < out->size; i++) {
        out->data[i] = out->data[i] ? out->data[i] : '?';
    }
}

const char *trace_text(Trace *trace, Span text) {
    Buffer valid = {0};
    trace_append_text(&valid, text);
    const char *kept = arena_string(&trace->arena, buffer_span(&valid));
    buffer_finish(&valid);
    return kept;
}

static Method *add_method(Trace *trace, const char *name) {
    Method *method = ARENA_NEW(&trace->arena, Method, 1);
    *method = (Method){.index = (uint32_t)trace->methods.count,
                       .name = name,
                       .package = name,
                       .class_name = name,
                       .method_name = "",
                       .descriptor = "",
                       .id = "",
                       .text = ""};
    VEC_PUSH(&trace->methods, method);
    return method;
}

static unsigned take_hexadecimal(Span *rest, char end) {
    char digits[sizeof "ffffffff"] = {0};
    Span field = span_take_until(rest, end);
    for (size_t i = 0; i < field.size && i + 1 < sizeof digits; i++) {
        digits[i] = (char)field.data[i];
    }
    return (unsigned)strtoul(digits, NULL, 16);
}

static Method *parse_probe(Trace *trace, Span probe) {
    span_take_until(&probe, ',');
    uint16_t event_id = (uint16_t)take_hexadecimal(&probe, ',');
    Span id = span_take_until(&probe, ',');
    Span owner = span_take_until(&probe, '.');
    Span name = span_take_until(&probe, '.');

    Buffer text = {0};
    java_name_append_method(&text, owner, name, probe);
    Span whole = buffer_span(&text);
    Method *method = add_method(trace, trace_text(trace, whole));
    method->package = trace_text(trace, span_slice(whole, 0, java_name_package(owner).size));
    method->class_name = trace_text(trace, span_slice(whole, 0, owner.size));
    method->method_name = trace_text(trace, name);
    method->descriptor = trace_text(trace, probe);
    method->id = trace_text(trace, id);
    method->event_id = event_id;
    method->exit_event_id = (uint16_t)(method->event_id + 1);
    buffer_finish(&text);
    return method;
}

/* The first line of a point's key, as in A,8c22:8c23:-,jdbc,java.sql.Connection.commit() */
typedef struct {
    Span whole;
    Span numbers; /* the level and the event IDs */
    Span letter;
    Span names; /* the layer and the label */
} Head;

static Head split_head(Span line) {
    Head head = {.whole = line, .names = line};
    span_take_until(&head.names, ':');
    span_take_until(&head.names, ':');
    head.numbers = span_slice(line, 0, line.size - head.names.size);
    head.letter = span_take_until(&head.names, ',');
    return head;
}

void trace_note_traits(Trace *trace, Span text) {
    Span head = span_take_until(&text, '\n');
    Name *name = find_named(trace, 'T', &head, 1);
    name->entry = name->entry ? name->entry : ARENA_NEW(&trace->arena, unsigned, 1);
    *(unsigned *)name->entry = take_hexadecimal(&text, '\n');
}

static unsigned traits_of(Trace *trace, const Head *head, const Method *method) {
    const unsigned *stored = find_named(trace, 'T', &head->whole, 1)->entry;
    return stored ? *stored : migration_traits(head->letter, method->id, method->event_id);
}

static Method *parse_point(Trace *trace, const Head *head, Span text) {
    Span names = head->names;
    const char *layer = trace_text(trace, span_take_until(&names, ','));
    const char *label = trace_text(trace, names);
    const char *words = trace_text(trace, text);
    Method *method =
        add_method(trace, arena_printf(&trace->arena, "%s%s%s", label, *label && *words ? " " : "", words));
    Span qualified = span_take_until(&names, '(');
    size_t dot = span_find_last(qualified, '.');
    Span class = span_slice(qualified, 0, dot < qualified.size ? dot : 0);
    method->class_name = class.size ? trace_text(trace, class) : arena_printf(&trace->arena, "(%s)", layer);
    method->package =
        class.size ? trace_text(trace, span_slice(class, 0, span_find_last(class, '.'))) : method->class_name;
    method->method_name = *label ? trace_text(trace, span_after_last(qualified, '.')) : "request";
    method->id = layer;
    Span numbers = head->numbers;
    span_take_until(&numbers, ',');
    method->event_id = (uint16_t)take_hexadecimal(&numbers, ':');
    method->exit_event_id = (uint16_t)take_hexadecimal(&numbers, ':');
    method->is_point = true;
    method->traits = traits_of(trace, head, method);
    method->text = words;
    return method;
}

/* A point's key has three lines: its head, its site and its text. All its sites share one method. So do runs
 * of different releases, whose letters may differ. */
static Key point_key(Trace *trace, Span text) {
    Head head = split_head(span_take_until(&text, '\n'));
    Span site = span_take_until(&text, '\n');
    Name *name = find_named(trace, 'P', (Span[]){head.numbers, head.names, text}, 3);
    name->entry = name->entry ? name->entry : parse_point(trace, &head, text);
    return (Key){.method = name->entry, .site = site.size ? trace_text(trace, site) : NULL};
}

Key trace_method(Trace *trace, Span probe) {
    if (probe.size > strlen("A,8c22") && probe.data[strlen("A,8c22")] == ':') {
        return point_key(trace, probe);
    }
    Name *name = find_named(trace, 'M', &probe, 1);
    name->entry = name->entry ? name->entry : parse_probe(trace, probe);
    return (Key){.method = name->entry};
}

Method *trace_frame(Trace *trace, Span name) {
    Name *known = find_named(trace, 'S', &name, 1);
    if (!known->entry) {
        Method *method = known->entry = add_method(trace, trace_text(trace, name));
        Span class = span_slice(name, 0, span_find_last(name, '.'));
        size_t dot = span_find_last(class, '.');
        method->package = trace_text(trace, span_slice(class, 0, dot < class.size ? dot : 0));
        method->class_name = trace_text(trace, class);
        method->method_name = trace_text(trace, span_after_last(name, '.'));
        method->is_frame = true;
    }
    return known->entry;
}

Method *trace_frame_of(Trace *trace, const Method *method) {
    Buffer name = {0};
    buffer_printf(&name, "%s.%s", method->class_name, method->method_name);
    Method *frame = trace_frame(trace, buffer_span(&name));
    buffer_finish(&name);
    return frame;
}

Failure *trace_failure(Trace *trace, Span exception, const Method *origin, const Method *stopper) {
    Buffer identity = {0};
    buffer_u8(&identity, 'F');
    buffer_be32(&identity, origin->index);
    buffer_be32(&identity, stopper ? stopper->index : UINT32_MAX);
    buffer_append(&identity, exception);
    Name *name = find_name(trace, buffer_span(&identity));
    buffer_finish(&identity);
    if (!name->entry) {
        Failure *failure = ARENA_NEW(&trace->arena, Failure, 1);
        *failure =
            (Failure){(uint32_t)trace->failures.count, trace_text(trace, exception), origin, stopper, 0};
        VEC_PUSH(&trace->failures, failure);
        name->entry = failure;
    }
    return name->entry;
}

void trace_init(Trace *trace) {
    *trace = (Trace){0};
    trace->event_files = ARENA_NEW(&trace->arena, EventFiles, 1);
    trace->other = add_method(trace, "(other)");
    trace->unknown = add_method(trace, "(unknown)");
    trace->hidden = add_method(trace, "(short calls)");
    trace->rest = add_method(trace, "(rest)");
    trace->pause = add_method(trace, "(JVM pause)");
    trace->other_failure = trace_failure(trace, span_of("(other)"), trace->other, trace->other);
}

void trace_finish(Trace *trace) {
    VEC_EACH(Run *, each, &trace->runs) {
        Run *run = *each;
        VEC_FINISH(&run->blocks);
        VEC_FINISH(&run->blocks_with_kept);
        VEC_FINISH(&run->sample_blocks);
        VEC_FINISH(&run->keys);
        VEC_FINISH(&run->stack_frame_ids);
    }
    VEC_EACH(Method *, method, &trace->methods) {
        totals_finish(&(*method)->totals);
    }
    if (trace->event_files) {
        event_files_finish(trace->event_files);
    }
    paths_finish(trace);
    HASH_CLEAR(hh, trace->names);
    VEC_FINISH(&trace->runs);
    VEC_FINISH(&trace->methods);
    VEC_FINISH(&trace->failures);
    arena_finish(&trace->arena);
    *trace = (Trace){0};
}
