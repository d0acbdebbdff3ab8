#include "report/export.h"

#include "base/hash.h"
#include "report/units.h"

#include <inttypes.h>

/* Browsers cannot load much more. */
enum { MANY_CALLS = 2000000 };

typedef struct {
    struct {
        size_t process;
        int64_t id;
    } key;
    UT_hash_handle hh;
} NamedThread;

typedef struct {
    View *view;
    FILE *stream;
    uint64_t shortest, origin;
    const char **methods; /* each one's members, as JSON */
    NamedThread *threads;
    const Run *run;
    size_t process;
    uint64_t written;
    Arena arena;
} Chrome;

/* Takes the object, and gives its members without the braces. */
static const char *members(Arena *arena, json_t *object) {
    char *text = json_dumps(object, JSON_COMPACT | JSON_EMBED | JSON_ENSURE_ASCII);
    const char *kept = arena_string(arena, span_of(text));
    free(text);
    json_decref(object);
    return kept;
}

static void write_name(Chrome *chrome, const char *kind, size_t process, int64_t thread, json_t *name) {
    json_t *event = json_pack("{ss ss sI sI s{so}}", "ph", "M", "name", kind, "pid", (json_int_t)process,
                              "tid", (json_int_t)thread, "args", "name", name);
    json_dumpf(event, chrome->stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(event);
}

/* Returns the thread's ID for the viewer, which takes no negative one. */
static int64_t introduce(Chrome *chrome, const Thread *thread) {
    if (chrome->run != thread->run) {
        chrome->run = thread->run;
        for (chrome->process = 1; chrome->view->trace->runs.items[chrome->process - 1] != thread->run;) {
            chrome->process++;
        }
    }
    NamedThread wanted;
    memset(&wanted, 0, sizeof wanted);
    wanted.key.process = chrome->process;
    wanted.key.id = thread->id < 0 ? -(thread->id + 1) : thread->id;
    NamedThread *named = NULL;
    HASH_FIND(hh, chrome->threads, &wanted.key, sizeof wanted.key, named);
    if (!named) {
        named = memcpy(ARENA_NEW(&chrome->arena, NamedThread, 1), &wanted, sizeof wanted);
        HASH_ADD(hh, chrome->threads, key, sizeof named->key, named);
        fputs(",\n", chrome->stream);
        write_name(chrome, "thread_name", chrome->process, wanted.key.id, json_string(thread->name));
    }
    return wanted.key.id;
}

static void write_arguments(Chrome *chrome, const Call *call) {
    json_t *arguments = json_object();
    if (call->outcome == CALL_UNFINISHED) {
        json_object_set_new(arguments, "unfinished", json_true());
    } else if (call_is_error(call)) {
        json_object_set_new(arguments, "exception",
                            json_string(call->failure ? call->failure->exception : "(unknown)"));
    }
    if (call->has_cpu) {
        json_object_set_new(arguments, "cpu_ns", json_integer((json_int_t)call->cpu));
    }
    fputs(",\"args\":", chrome->stream);
    json_dumpf(arguments, chrome->stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(arguments);
}

static void enter(void *context, const Thread *thread, Call *call) {
    (void)thread;
    call->mark = call[-1].mark || view_selects(((Chrome *)context)->view, call->method);
}

static void leave(void *context, const Thread *thread, Call *call) {
    Chrome *chrome = context;
    const View *view = chrome->view;
    uint64_t from = time_max(call->since, view->from);
    uint64_t to = view->to ? time_min(call->end, view->to) : call->end;
    /* The piece of a constructor that resumes is covered by the whole of it. */
    if (!call->mark || call->resumes || to < from || to - from < chrome->shortest) {
        return;
    }
    const char **method = &chrome->methods[call->method->index];
    if (!*method) {
        *method = members(&chrome->arena,
                          json_pack("{ss ss}", "name", call->method->name, "cat", call->method->id));
    }
    int64_t id = introduce(chrome, thread);
    uint64_t start = time_less(from, chrome->origin);
    uint64_t duration = call->outcome == CALL_ABANDONED ? 0 : to - from;
    fprintf(chrome->stream,
            ",\n{\"ph\":\"X\",%s,\"pid\":%zu,\"tid\":%" PRId64 ",\"ts\":%" PRIu64 ".%03u,\"dur\":%" PRIu64
            ".%03u",
            *method, chrome->process, id, start / 1000, (unsigned)(start % 1000), duration / 1000,
            (unsigned)(duration % 1000));
    if (call->outcome != CALL_RETURNED || call->has_cpu) {
        write_arguments(chrome, call);
    }
    fputc('}', chrome->stream);
    chrome->written++;
}

void export_chrome(View *view, uint64_t shortest, FILE *stream) {
    Chrome chrome = {.view = view, .stream = stream, .shortest = shortest, .origin = view_start(view)};
    chrome.methods = ARENA_NEW(&chrome.arena, const char *, view->trace->methods.count);
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    for (size_t i = 0; i < view->trace->runs.count; i++) {
        const Run *run = view->trace->runs.items[i];
        fputs(i ? ",\n" : "\n", stream);
        write_name(&chrome, "process_name", i + 1, 0,
                   json_sprintf("%s (pid %" PRIu64 ")", run->program, run->process_id));
    }
    view_replay(view, &(Consumer){.enter = enter, .leave = leave, .context = &chrome});
    fputs("\n]}\n", stream);
    if (chrome.written > MANY_CALLS) {
        view_note(view,
                  "%s calls may be too many for a viewer; --shortest 10us, --thread or a period leaves fewer",
                  units_count(chrome.written).text);
    }
    view_conclude(view);
    HASH_CLEAR(hh, chrome.threads);
    arena_finish(&chrome.arena);
}
