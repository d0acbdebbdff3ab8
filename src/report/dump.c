#include "report/dump.h"

#include "base/hash.h"
#include "base/text.h"
#include "report/table.h"
#include "report/units.h"

#include <inttypes.h>
#include <time.h>

const char *const NAME_STYLES[] = {"signature", "method", "class", "package", NULL};
const char *const CUT_STYLES[] = {"front", "back", "center", "none", NULL};

enum { LONGEST_NAME = 256, LONGEST_FIELD = 32, FLUSH_FROM = 1 << 16 };

/* The parts of a line that depend only on the method. */
typedef struct {
    Span events[2]; /* entry and exit */
    Span id, name;
} MethodText;

typedef struct {
    ThreadKey key;
    Span before, after; /* the columns around the count */
    uint64_t records;
    UT_hash_handle hh;
} ThreadText;

typedef struct {
    View *view;
    NameStyle name;
    CutStyle cut;
    FILE *stream;
    MethodText *methods;
    ThreadText *threads, *last_thread;
    uint64_t second;
    char date_and_time[32];
    uint64_t unfinished;
    Buffer out, scratch;
    Arena arena;
} Dump;

static Span first_characters(Span text, size_t count) {
    Span rest = text;
    for (; count && rest.size; count--) {
        text_take_character(&rest);
    }
    return span_slice(text, 0, text.size - rest.size);
}

/* The result lasts until the scratch buffer is next used. */
static Span cut_field(Dump *dump, Span name, CutStyle cut) {
    size_t length = text_count_characters(name);
    size_t front = cut == CUT_FRONT ? 0 : cut == CUT_BACK ? LONGEST_FIELD : LONGEST_FIELD / 2;
    if (length > LONGEST_FIELD && cut != CUT_NONE) {
        dump->scratch.size = 0;
        buffer_append(&dump->scratch, first_characters(name, front));
        buffer_u8(&dump->scratch, '*');
        buffer_append(&dump->scratch,
                      span_from(name, first_characters(name, length - LONGEST_FIELD + front).size));
        name = buffer_span(&dump->scratch);
    }
    return name;
}

static Span keep_scratch(Dump *dump) {
    Span kept = arena_copy(&dump->arena, buffer_span(&dump->scratch));
    dump->scratch.size = 0;
    return kept;
}

static Span styled_name(const Method *method, NameStyle style) {
    Span name = span_of(style == NAME_PACKAGE ? method->package
                        : style == NAME_CLASS ? method->class_name
                                              : method->name);
    if (style == NAME_METHOD && *method->method_name && method->class_name[0] != '(') {
        name = span_slice(name, 0,
                          time_min(name.size, strlen(method->class_name) + 1 + strlen(method->method_name)));
    }
    return first_characters(name, LONGEST_NAME);
}

/* The INT column. */
static Span interface_of(const Method *method) {
    Span text = span_of(method->text);
    return method_has(method, TRAIT_HTTP)    ? span_take_until(&text, ' ')
           : method_has(method, TRAIT_PRINT) ? text
                                             : span_of(method->id);
}

static const MethodText *method_text(Dump *dump, const Method *method) {
    MethodText *text = &dump->methods[method->index];
    if (!text->name.data) {
        dump->scratch.size = 0;
        for (unsigned exit = 0; exit < 2; exit++) {
            buffer_printf(&dump->scratch, "0x%04x,", exit ? method->exit_event_id : method->event_id);
            text->events[exit] = keep_scratch(dump);
        }
        Span id = cut_field(dump, interface_of(method), dump->cut == CUT_NONE ? CUT_NONE : CUT_BACK);
        id = arena_copy(&dump->arena, id);
        dump->scratch.size = 0;
        csv_append_text(&dump->scratch, id);
        text->id = keep_scratch(dump);
        Span name = styled_name(method, dump->name);
        buffer_u8(&dump->scratch, ',');
        for (size_t i = 0; i < name.size; i++) {
            buffer_printf(&dump->scratch, "%02x", name.data[i]);
        }
        buffer_u8(&dump->scratch, ',');
        csv_append_text(&dump->scratch, name);
        buffer_u8(&dump->scratch, '\n');
        text->name = keep_scratch(dump);
    }
    return text;
}

static ThreadText *thread_text(Dump *dump, const Thread *thread) {
    ThreadText *text = dump->last_thread;
    ThreadKey key = thread_key(thread);
    if (text && memcmp(&text->key, &key, sizeof key) == 0) {
        return text;
    }
    HASH_FIND(hh, dump->threads, &key, sizeof key, text);
    if (!text) {
        text = ARENA_NEW(&dump->arena, ThreadText, 1);
        text->key = key;
        dump->scratch.size = 0;
        buffer_printf(&dump->scratch, "Rec,%" PRIu64 ",%" PRId64 "(%" PRIu32 "),", thread->run->process_id,
                      thread->id < 0 ? 0 : thread->id, thread->hash);
        text->before = keep_scratch(dump);
        buffer_u8(&dump->scratch, ',');
        csv_append_text(&dump->scratch, span_of(thread->run->program));
        buffer_u8(&dump->scratch, ',');
        text->after = keep_scratch(dump);
        HASH_ADD(hh, dump->threads, key, sizeof text->key, text);
    }
    return dump->last_thread = text;
}

/* printf would take most of a dump's time. */
static void append_decimal(Buffer *out, uint64_t value, size_t least_digits) {
    uint8_t digits[20];
    size_t first = sizeof digits;
    for (; value || sizeof digits - first < least_digits; value /= 10) {
        digits[--first] = (uint8_t)('0' + value % 10);
    }
    buffer_append(out, (Span){digits + first, sizeof digits - first});
}

static void append_time(Dump *dump, uint64_t time) {
    if (time / 1000000000 != dump->second || !*dump->date_and_time) {
        dump->second = time / 1000000000;
        time_t seconds = (time_t)dump->second;
        struct tm parts;
        strftime(dump->date_and_time, sizeof dump->date_and_time, "%Y/%m/%d,%H:%M:%S,",
                 localtime_r(&seconds, &parts));
    }
    buffer_text(&dump->out, dump->date_and_time);
    for (uint64_t unit = 1000000; unit; unit /= 1000) {
        append_decimal(&dump->out, time / unit % 1000, 3);
        buffer_u8(&dump->out, unit > 1 ? '/' : ',');
    }
}

static void flush(Dump *dump) {
    fwrite(dump->out.data, 1, dump->out.size, dump->stream);
    dump->out.size = 0;
}

/* The three RootAP columns are the 128 bits of the trace ID. */
static void append_root(Buffer *out, const Request *request) {
    if (!request) {
        buffer_text(out, "0.0.0.0,0,0x0000000000000000,");
        return;
    }
    for (int shift = 56; shift >= 32; shift -= 8) {
        append_decimal(out, request->trace_high >> shift & 0xff, 1);
        buffer_u8(out, shift > 32 ? '.' : ',');
    }
    buffer_printf(out, "%" PRIu32 ",0x%016" PRIx64 ",", (uint32_t)request->trace_high, request->trace_low);
}

static void write_event(Dump *dump, const Thread *thread, const Call *call, bool exit) {
    uint64_t time = exit ? call->end : call->start;
    ThreadText *owner = thread_text(dump, thread);
    owner->records++;
    if (!thread->in_scope || time < dump->view->from || (dump->view->to && time > dump->view->to) ||
        !view_selects(dump->view, call->method)) {
        return;
    }
    const MethodText *method = method_text(dump, call->method);
    Buffer *out = &dump->out;
    buffer_append(out, owner->before);
    append_decimal(out, owner->records, 1);
    buffer_append(out, owner->after);
    buffer_append(out, method->events[exit]);
    append_time(dump, time);
    buffer_u8(out, exit && call_is_error(call) ? '1' : '0');
    buffer_text(out, ",0.0.0.0,0,0x0000000000000000,");
    append_root(out, call->request);
    buffer_append(out, method->id);
    buffer_u8(out, ',');
    if (exit && call->outcome == CALL_FAILED) {
        csv_append_text(&dump->out, cut_field(dump, span_of(call->failure->exception), dump->cut));
    } else if (exit && call->outcome == CALL_RETURNED && (call->line || !call->method->is_point)) {
        append_decimal(out, call->line, 1);
    } else if (!exit && call_is_request(call)) {
        csv_append_text(out, span_of(call->request->path));
    }
    buffer_append(out, method->name);
    if (out->size >= FLUSH_FROM) {
        flush(dump);
    }
}

static void enter(void *context, const Thread *thread, Call *call) {
    if (!call->continued) {
        write_event(context, thread, call, false);
    }
}

static void leave(void *context, const Thread *thread, Call *call) {
    Dump *dump = context;
    dump->unfinished += thread->in_scope && call->outcome == CALL_UNFINISHED;
    if ((call->outcome == CALL_RETURNED || call_is_error(call)) &&
        (call->method->exit_event_id || !call->method->is_point)) {
        write_event(dump, thread, call, true);
    }
}

void dump_write(View *view, NameStyle name, CutStyle cut, FILE *stream) {
    Dump dump = {.view = view, .name = name, .cut = cut, .stream = stream};
    dump.methods = ARENA_NEW(&dump.arena, MethodText, view->trace->methods.count);
    buffer_text(&dump.out,
                "PRF,Process,Thread(hashcode),Trace,ProcessName,Event,Date,Time,Time(msec/usec/nsec),Rc,"
                "ClientAP IP,ClientAP PID,ClientAP CommNo.,RootAP IP,RootAP PID,RootAP CommNo.,"
                "INT,OPR,OPT,ASCII\n");
    /* The period and the threads are applied here, so that an event keeps its number whatever the filter. */
    Scope scope = view_scope(view);
    scope.from = scope.to = 0;
    Consumer consumer = {
        .enter = enter, .leave = leave, .context = &dump, .in_time_order = true, .sees_all_threads = true};
    view->replayed = replay(view->trace, &scope, &consumer);
    view->reads_events = true;
    flush(&dump);
    if (dump.unfinished) {
        view_note(view, "unfinished calls (%s) have no exit record", units_count(dump.unfinished).text);
    }
    view_conclude(view);
    HASH_CLEAR(hh, dump.threads);
    buffer_finish(&dump.out);
    buffer_finish(&dump.scratch);
    arena_finish(&dump.arena);
}
