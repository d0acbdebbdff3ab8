#include "report/view.h"

#include "base/text.h"
#include "report/units.h"

#include <inttypes.h>

void view_init(View *view, const Trace *trace) {
    *view = (View){.trace = trace, .noted = json_object()};
    VEC_EACH(Method *const, method, &trace->methods) {
        view->has_cpu = view->has_cpu || (*method)->totals.cpu.calls;
        view->has_requests |= method_has(*method, TRAIT_ROOT);
    }
    view->has_samples = trace->stack_frames.count > 1;
    VEC_EACH(Run *const, run, &trace->runs) {
        view->has_cpu = view->has_cpu || (*run)->wants_cpu;
    }
}

void view_finish(View *view) {
    VEC_FINISH(&view->notes);
    json_decref(view->noted);
    arena_finish(&view->arena);
}

/* A pattern may leave out any leading part of the name up to a dot. */
static bool matches_tail(Span name, const char *pattern) {
    size_t parameters = span_find(name, '(');
    for (size_t start = 0; start < parameters; start++) {
        if ((start == 0 || name.data[start - 1] == '.') &&
            text_matches(span_from(name, start), span_of(pattern))) {
            return true;
        }
    }
    return false;
}

/* Without parameters, a pattern names all overloads, or a class. A layer's method is also named by
 * its text. */
static bool names_method(const Method *method, const char *pattern) {
    Span name = span_of(method->name);
    if (*method->text && text_matches(span_of(method->text), span_of(pattern))) {
        return true;
    }
    name.size -= *method->text && name.size > strlen(method->text) ? strlen(method->text) + 1 : 0;
    return strchr(pattern, '(') ? matches_tail(name, pattern)
                                : matches_tail(span_slice(name, 0, span_find_last(name, '(')), pattern) ||
                                      matches_tail(span_of(method->class_name), pattern);
}

bool view_select(View *view, const char *method_pattern, const char *id_pattern) {
    view->selected = ARENA_NEW(&view->arena, bool, view->trace->methods.count);
    bool any = false;
    VEC_EACH(Method *const, each, &view->trace->methods) {
        const Method *method = *each;
        view->selected[method->index] =
            *method->method_name && (!method_pattern || names_method(method, method_pattern)) &&
            (!id_pattern || text_matches(span_of(method->id), span_of(id_pattern)));
        any = any || view->selected[method->index];
    }
    return any;
}

void view_apply_wall_time(View *view, const WallTime *list) {
    view->wall_timed = ARENA_NEW(&view->arena, bool, view->trace->methods.count);
    VEC_EACH(const WallTimeEntry, entry, &list->entries) {
        bool used = false;
        VEC_EACH(Method *const, each, &view->trace->methods) {
            const Method *method = *each;
            if (*method->method_name &&
                wall_time_entry_matches(entry, method->class_name, method->method_name, method->descriptor)) {
                used = view->wall_timed[method->index] = true;
            }
        }
        if (!used) {
            view_warn(view, "%s:%u: '%.*s %.*s %.*s' names no method that was traced and called", list->path,
                      entry->line, SPAN_ARG(entry->class_name), SPAN_ARG(entry->method),
                      SPAN_ARG(entry->descriptor));
        }
    }
}

static int by_layer(const void *left, const void *right) {
    return strcmp((*(const Method *const *)left)->id, (*(const Method *const *)right)->id);
}

/* The methods are sorted by their layers. */
static void explain_default_wall_time(View *view, const Method **methods, size_t count) {
    Buffer names = {0};
    const char *first = methods[0]->id;
    const char *last = methods[count - 1]->id;
    buffer_text(&names, first);
    for (size_t i = 1; i < count; i++) {
        if (by_layer(&methods[i - 1], &methods[i]) != 0) {
            buffer_printf(&names, "%s%s", strcmp(methods[i]->id, last) == 0 ? " and " : ", ", methods[i]->id);
        }
    }
    view_note(view,
              "CHARGED is wall time for the %s layer%s; for the others, CPU time plus the waiting in those",
              buffer_string(&names), strcmp(first, last) == 0 ? "" : "s");
    buffer_finish(&names);
}

void view_apply_default_wall_time(View *view) {
    VEC(const Method *) timed = {0};
    VEC_EACH(Method *const, each, &view->trace->methods) {
        if (method_has(*each, TRAIT_WALL_TIME)) {
            view->wall_timed = view->wall_timed ? view->wall_timed
                                                : ARENA_NEW(&view->arena, bool, view->trace->methods.count);
            view->wall_timed[(*each)->index] = true;
            VEC_PUSH(&timed, *each);
        }
    }
    if (timed.count) {
        VEC_SORT(&timed, by_layer);
        explain_default_wall_time(view, timed.items, timed.count);
    }
    VEC_FINISH(&timed);
}

bool view_is_narrowed(const View *view) {
    return view->thread || view->from || view->to;
}

uint64_t view_events_dropped(const View *view) {
    uint64_t dropped = 0;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        dropped += (*run)->events_dropped;
    }
    return dropped;
}

uint64_t view_start(const View *view) {
    uint64_t start = UINT64_MAX;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        start = time_min(start, (*run)->start);
    }
    return start;
}

uint64_t view_end(const View *view) {
    uint64_t end = 0;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        end = time_max(end, (*run)->end);
    }
    return end;
}

static bool takes_thread(const void *pattern, const Thread *thread) {
    char id[24];
    snprintf(id, sizeof id, "%" PRId64, thread->id);
    return strcmp(id, pattern) == 0 || text_matches(span_of(thread->name), span_of(pattern));
}

Scope view_scope(const View *view) {
    return (Scope){view->from, view->to, view->thread ? takes_thread : NULL, view->thread};
}

void view_replay(View *view, const Consumer *consumer) {
    Scope scope = view_scope(view);
    view->replayed = replay(view->trace, &scope, consumer);
    view->reads_events = true;
}

static void add_note(View *view, bool warning, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

static void add_note(View *view, bool warning, const char *format, va_list arguments) {
    Buffer text = {0};
    Buffer valid = {0};
    buffer_vprintf(&text, format, arguments);
    trace_append_text(&valid, buffer_span(&text));
    if (!json_object_get(view->noted, buffer_string(&valid))) {
        json_object_set_new(view->noted, buffer_string(&valid), json_null());
        VEC_PUSH(&view->notes, (Note){warning, arena_string(&view->arena, buffer_span(&valid))});
    }
    buffer_finish(&text);
    buffer_finish(&valid);
}

void view_note(View *view, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(view, false, format, arguments);
    va_end(arguments);
}

void view_warn(View *view, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(view, true, format, arguments);
    va_end(arguments);
}

void view_explain_cpu(View *view, uint64_t calls, uint64_t cpu_calls) {
    if (view->has_cpu && cpu_calls < calls) {
        view_note(
            view,
            "CPU and waiting cover %s of %s calls: the JVM gives no CPU time for virtual threads, and there "
            "is none for calls that are unfinished, sampled or made while prf.cpu was off",
            units_count(cpu_calls).text, units_count(calls).text);
    }
}

static void conclude_run(View *view, const Run *run) {
    if (run->bytes_missing) {
        view_warn(view, "%s is cut off: its last %s bytes, with %s blocks of events or totals, are missing",
                  run->path, units_count(run->bytes_missing).text, units_count(run->blocks_damaged).text);
    } else if (run->blocks_damaged) {
        view_warn(view, "%s is damaged: skipped %s of its blocks, so events or totals are missing", run->path,
                  units_count(run->blocks_damaged).text);
    }
    if (run->calls_missed) {
        view_warn(view,
                  "%s calls were not recorded, because the JVM was out of memory or stack, tracing was slow "
                  "to start, or the probes and the runtime are of different versions",
                  units_count(run->calls_missed).text);
    }
    if (view->reads_events && run->events_dropped) {
        view_warn(
            view,
            "%s events were dropped to stay within prf.size; all events from %s to %s remain (%s of %s)",
            units_count(run->events_dropped).text, units_moment(run->dropped_until).text,
            units_moment(run->end).text, units_duration(time_less(run->end, run->dropped_until)).text,
            units_duration(run->end - run->start).text);
    }
}

static void explain_asynchronous(View *view) {
    const Method *first = NULL;
    size_t count = 0;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        if (method_has(*method, TRAIT_ASYNC_MARK) && count++ == 0) {
            first = *method;
        }
    }
    if (first) {
        view_note(view,
                  "requests for %s%s went on asynchronously, and their times and errors cover only the first "
                  "dispatch; \"prftrace report -m '%.*s*'\" counts them",
                  first->text, count > 1 ? " and other endpoints" : "", (int)strcspn(first->name, " "),
                  first->name);
    }
}

static void explain_full_budgets(View *view) {
    uint64_t calls = 0;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        calls += strcmp((*method)->text, POINT_KEY_OTHER_TEXT) == 0 && view_selects(view, *method)
                     ? (*method)->totals.calls
                     : 0;
    }
    if (calls) {
        view_warn(
            view,
            "(other) counts %s calls, because the run had no room for more endpoints, statements or names",
            units_count(calls).text);
    }
}

void view_explain_unfinished(View *view) {
    VEC_EACH(Run *const, run, &view->trace->runs) {
        if (!(*run)->live) {
            view_note(view,
                      "in a run that has ended, time stops at its last event, so an unfinished call may "
                      "have gone on for longer");
        }
    }
}

void view_conclude(View *view) {
    explain_asynchronous(view);
    explain_full_budgets(view);
    VEC_EACH(Run *const, run, &view->trace->runs) {
        conclude_run(view, *run);
    }
    if (view->replayed.blocks_damaged) {
        view_warn(view, "skipped %s damaged blocks of events",
                  units_count(view->replayed.blocks_damaged).text);
    }
    if (view->reads_events && view->replayed.hidden_time) {
        view_note(view,
                  "under prf.threshold or prf.adaptive, short calls left no events and are not counted here");
    }
    if (view->reads_events && view->thread && !view->replayed.took_thread) {
        view_warn(view, "no thread with events matches '%s'", view->thread);
    }
    if ((view->to && view->to < view_start(view)) || view->from > view_end(view)) {
        view_warn(view, "that period lies outside the trace, which is from %s to %s",
                  units_moment(view_start(view)).text, units_moment(view_end(view)).text);
    }
}

json_t *view_facts(const View *view) {
    json_t *runs = json_array();
    uint64_t missed = 0;
    uint64_t damaged = view->replayed.blocks_damaged;
    VEC_EACH(Run *const, each, &view->trace->runs) {
        const Run *run = *each;
        missed += run->calls_missed;
        damaged += run->blocks_damaged;
        json_array_append_new(runs,
                              json_pack("{ss ss sI sb ss ss ss}", "path", run->path, "program", run->program,
                                        "pid", (json_int_t)run->process_id, "running", run->live, "start",
                                        units_utc(run->start).text, "end", units_utc(run->end).text,
                                        "events_complete_from", units_utc(run->dropped_until).text));
    }
    json_t *notes = json_array();
    VEC_EACH(const Note, note, &view->notes) {
        json_array_append_new(notes, json_string(note->text));
    }
    return json_pack("{ss sI sI sI so so}", "source", view->reads_events ? "events" : "totals",
                     "events_dropped", (json_int_t)view_events_dropped(view), "calls_missed",
                     (json_int_t)missed, "blocks_damaged", (json_int_t)damaged, "runs", runs, "notes", notes);
}
