/* Each line is an ExportTraceServiceRequest in OTLP's JSON encoding, with the spans of one run. IDs follow
 * from the trace alone, so exporting twice gives the same. */
#include "report/export.h"

#include <inttypes.h>

/* Well under the 4 MB that a collector takes by default. */
enum { BATCH_SPANS = 512, BATCH_BYTES = 1 << 20 };
enum { KIND_INTERNAL = 1, KIND_SERVER = 2, KIND_CLIENT = 3, KIND_CONSUMER = 5, STATUS_ERROR = 2 };

typedef struct {
    View *view;
    FILE *stream;
    uint64_t shortest;
    const Run *run;
    json_t *spans;
    size_t bytes;
} Otlp;

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static json_t *decimal(uint64_t value) {
    return json_sprintf("%" PRIu64, value);
}

static void add_text(json_t *attributes, const char *key, const char *text) {
    if (text && *text) {
        json_array_append_new(attributes, json_pack("{ss s{ss}}", "key", key, "value", "stringValue", text));
    }
}

static void add_number(json_t *attributes, const char *key, uint64_t value) {
    json_array_append_new(attributes,
                          json_pack("{ss s{so}}", "key", key, "value", "intValue", decimal(value)));
}

static void flush(Otlp *otlp) {
    if (!otlp->spans) {
        return;
    }
    json_t *resource = json_array();
    add_text(resource, "service.name", otlp->run->program);
    add_number(resource, "process.pid", otlp->run->process_id);
    json_t *batch = json_pack("{s[{s{so} s[{s{ss ss} so}]}]}", "resourceSpans", "resource", "attributes",
                              resource, "scopeSpans", "scope", "name", "prfinstrument", "version",
                              PRF_VERSION, "spans", otlp->spans);
    json_dumpf(batch, otlp->stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    fputc('\n', otlp->stream);
    json_decref(batch);
    otlp->spans = NULL;
    otlp->bytes = 0;
}

static uint64_t span_id(const Thread *thread, const Call *call) {
    uint64_t hash = mix(mix(thread->run->start, thread->run->process_id), (uint64_t)thread->id);
    return call_is_request(call) ? call->request->number : mix(mix(hash, call->start), call->depth) | 1;
}

/* The mark is the span's ID, or 0 if the call is not selected. */
static void enter(void *context, const Thread *thread, Call *call) {
    const Otlp *otlp = context;
    call->mark = call[-1].mark || view_selects(otlp->view, call->method) ? span_id(thread, call) : 0;
}

static bool begins_part(const Call *call) {
    return call_is_request(call) || call_is_task(call);
}

/* A task hangs under its request's root, which is there even if the hand-off left no event. */
static uint64_t parent_id(const Call *call) {
    return !begins_part(call)      ? call[-1].mark
           : call_is_request(call) ? call->request->parent_span
                                   : call->request->number;
}

/* Outside requests, each outermost call is a trace. */
static json_t *trace_id(const Thread *thread, const Call *call) {
    const Request *request = call->request;
    while (!request && call[-1].mark) {
        call--;
    }
    return json_sprintf("%016" PRIx64 "%016" PRIx64, request ? request->trace_high : thread->run->start,
                        request ? request->trace_low : call->mark);
}

static int kind_of(const Method *method) {
    return method_has(method, TRAIT_SERVER)     ? KIND_SERVER
           : method_has(method, TRAIT_CONSUMER) ? KIND_CONSUMER
           : method_has(method, TRAIT_CLIENT)   ? KIND_CLIENT
                                                : KIND_INTERNAL;
}

/* By OpenTelemetry's semantic conventions, where they have a name for it. */
static json_t *describe(const Thread *thread, const Call *call) {
    const Method *method = call->method;
    json_t *attributes = json_array();
    add_text(attributes, "thread.name", thread->name);
    add_text(attributes, "prf.id", method->id);
    add_text(attributes, "prf.site", call->site);
    add_text(attributes, "error.type", call->failure ? call->failure->exception : NULL);
    add_text(attributes, "db.query.text", method_has(method, TRAIT_SQL) ? method->text : NULL);
    const char *route = method_has(method, TRAIT_HTTP) ? strchr(method->text, ' ') : NULL;
    if (route) {
        json_t *verb = json_stringn(method->text, (size_t)(route - method->text));
        add_text(attributes, "http.request.method", json_string_value(verb));
        json_decref(verb);
        add_text(attributes, "http.route", route + 1);
        add_text(attributes, "url.path", call->owns_request ? call->request->path : NULL);
    }
    if (call_status(call)) {
        add_number(attributes, "http.response.status_code", call_status(call));
    }
    add_text(attributes, "prf.outcome", call->outcome == CALL_UNFINISHED ? "unfinished" : NULL);
    return attributes;
}

static void leave(void *context, const Thread *thread, Call *call) {
    Otlp *otlp = context;
    if (!call->mark || call->outcome == CALL_UNCOUNTED ||
        (call_duration(call) < otlp->shortest && !begins_part(call))) {
        return;
    }
    json_t *span =
        json_pack("{so so ss si so so so}", "traceId", trace_id(thread, call), "spanId",
                  json_sprintf("%016" PRIx64, call->mark), "name", call->method->name, "kind",
                  kind_of(call->method), "startTimeUnixNano", decimal(call->start), "endTimeUnixNano",
                  decimal(call->start + call_duration(call)), "attributes", describe(thread, call));
    if (parent_id(call)) {
        json_object_set_new(span, "parentSpanId", json_sprintf("%016" PRIx64, parent_id(call)));
    }
    if (call_is_error(call)) {
        json_object_set_new(span, "status", json_pack("{si}", "code", STATUS_ERROR));
    }
    size_t size = json_dumpb(span, NULL, 0, JSON_COMPACT | JSON_ENSURE_ASCII);
    if (otlp->run != thread->run || json_array_size(otlp->spans) == BATCH_SPANS ||
        otlp->bytes + size > BATCH_BYTES) {
        flush(otlp);
    }
    otlp->run = thread->run;
    otlp->spans = otlp->spans ? otlp->spans : json_array();
    otlp->bytes += size;
    json_array_append_new(otlp->spans, span);
}

void export_otlp(View *view, uint64_t shortest, FILE *stream) {
    Otlp otlp = {.view = view, .stream = stream, .shortest = shortest};
    view_replay(view, &(Consumer){.enter = enter, .leave = leave, .context = &otlp});
    flush(&otlp);
    view_conclude(view);
}
