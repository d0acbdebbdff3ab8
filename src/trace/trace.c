#include "trace/trace.h"

#include "base/hash.h"
#include "base/java_name.h"
#include "base/text.h"

/* A method or failure by its identity, whose first byte says which. */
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
                       .id = ""};
    VEC_PUSH(&trace->methods, method);
    return method;
}

static Method *parse_probe(Trace *trace, Span probe) {
    span_take_until(&probe, ',');
    const char *event_id = trace_text(trace, span_take_until(&probe, ','));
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
    method->event_id = (uint16_t)strtoul(event_id, NULL, 16);
    buffer_finish(&text);
    return method;
}

Method *trace_method(Trace *trace, Span probe) {
    Buffer identity = {0};
    buffer_u8(&identity, 'M');
    buffer_append(&identity, probe);
    Name *name = find_name(trace, buffer_span(&identity));
    buffer_finish(&identity);
    if (!name->entry) {
        name->entry = parse_probe(trace, probe);
    }
    return name->entry;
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
    trace->other = add_method(trace, "(other)");
    trace->unknown = add_method(trace, "(unknown)");
    trace->hidden = add_method(trace, "(short calls)");
    trace->other_failure = trace_failure(trace, span_of("(other)"), trace->other, trace->other);
}

void trace_finish(Trace *trace) {
    VEC_EACH(Run *, each, &trace->runs) {
        Run *run = *each;
        if (run->events) {
            fclose(run->events);
        }
        VEC_FINISH(&run->blocks);
        VEC_FINISH(&run->keys);
    }
    VEC_EACH(Method *, method, &trace->methods) {
        totals_finish(&(*method)->totals);
    }
    HASH_CLEAR(hh, trace->names);
    VEC_FINISH(&trace->runs);
    VEC_FINISH(&trace->methods);
    VEC_FINISH(&trace->failures);
    arena_finish(&trace->arena);
    *trace = (Trace){0};
}
