#include "report/view.h"

#include "base/text.h"
#include "report/overhead.h"
#include "report/units.h"
#include "trace/paths.h"

#include <inttypes.h>

void view_init(View *view, const Trace *trace, bool wants_samples) {
    *view = (View){.trace = trace, .noted = json_object(), .wants_samples = wants_samples};
    VEC_EACH(Method *const, method, &trace->methods) {
        view->measures_cpu = view->measures_cpu || (*method)->totals.cpu.calls;
        view->has_requests |= method_has(*method, TRAIT_ROOT);
    }
    VEC_EACH(Run *const, run, &trace->runs) {
        view->measures_cpu = view->measures_cpu || (*run)->wants_cpu;
    }
    Samples all = {0};
    VEC_EACH(const StackFrame, frame, &trace->stack_frames) {
        samples_add(&all, &frame->samples);
    }
    view->has_samples = wants_samples && all.count;
    view->sample_weight = samples_time(&all) / time_max(all.count, 1);
    view->has_cpu = view->measures_cpu || view->has_samples;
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

static bool select_among(View *view, bool frames, const char *method_pattern, const char *id_pattern) {
    bool any = false;
    VEC_EACH(Method *const, each, &view->trace->methods) {
        const Method *method = *each;
        view->selected[method->index] =
            *method->method_name && method->is_frame == frames &&
            (!method_pattern || names_method(method, method_pattern)) &&
            (!id_pattern || text_matches(span_of(method->id), span_of(id_pattern)));
        any = any || view->selected[method->index];
    }
    return any;
}

bool view_select(View *view, const char *method_pattern, const char *id_pattern) {
    view->selected = ARENA_NEW(&view->arena, bool, view->trace->methods.count);
    return select_among(view, false, method_pattern, id_pattern) ||
           (view->has_samples && !id_pattern && select_among(view, true, method_pattern, NULL));
}

bool view_is_narrowed(const View *view) {
    return view->thread || view->from || view->to;
}

bool view_has_paths(const View *view) {
    bool any = false;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        any = any || (*run)->has_paths;
    }
    return any;
}

bool view_has_several_recorders(const View *view) {
    bool any = false;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        any = any || (*run)->recorders > 1;
    }
    return any;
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
    return (Scope){view->from, view->to, view->thread ? takes_thread : NULL, view->thread, NULL};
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
    if (view->measures_cpu && cpu_calls < calls) {
        view_note(
            view,
            "CPU and waiting cover %s of %s calls: the JVM gives no CPU time for virtual threads, and there "
            "is none for calls that are unfinished, muted or made while prf.cpu was off",
            units_count(cpu_calls).text, units_count(calls).text);
    }
}

static size_t count_muted(const View *view) {
    size_t count = 0;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        count += (*method)->muted;
    }
    return count;
}

void view_explain_muting(View *view) {
    size_t muted = count_muted(view);
    if (muted) {
        view_note(view,
                  "hot, tiny methods (%s) were muted after their first calls: %s, and >= marks a lower bound",
                  units_count(muted).text,
                  view->has_samples ? "~ marks a figure from stack samples"
                                    : "without samples their time is their callers' self time");
    } else if (view->has_samples) {
        view_note(view, "~ marks a figure from stack samples");
    }
}

void view_explain_recorders(View *view) {
    if (view_has_several_recorders(view)) {
        view_note(view, "this JVM ran copies of the runtime that could not see each other, so a self time "
                        "includes the callees that another copy traced; --from 0 has them right for the "
                        "events that remain");
    }
}

void view_explain_overhead(View *view) {
    Overhead overhead = overhead_of(view->trace);
    if (!overhead.probes) {
        return;
    }
    Buffer sampling = {0};
    if (overhead.costs.samples) {
        buffer_printf(&sampling, "; taking %s samples cost %s", units_count(overhead.costs.samples).text,
                      units_duration(overhead.costs.sampling).text);
    }
    view_note(
        view,
        "timing %s calls cost all threads about %s in a run of %s, and that is taken out of the times%s",
        units_count(overhead.timed_calls).text, units_duration(overhead.probes).text,
        units_duration(time_less(view_end(view), view_start(view))).text, buffer_string(&sampling));
    buffer_finish(&sampling);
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
            view_note(
                view,
                "in a run that has ended, time stops at its last event or sample, so an unfinished call may "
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
        view_note(view, "short calls left no events, as under prf.threshold, and are not counted here");
    }
    if (view->reads_events && count_muted(view)) {
        view_note(view, "muted methods (%s) left events only for their first calls",
                  units_count(count_muted(view)).text);
    }
    if (view->reads_events && view->thread && !view->replayed.took_thread) {
        view_warn(view, "no thread with events matches '%s'", view->thread);
    }
    if ((view->to && view->to < view_start(view)) || view->from > view_end(view)) {
        view_warn(view, "that period lies outside the trace, which is from %s to %s",
                  units_moment(view_start(view)).text, units_moment(view_end(view)).text);
    }
}

static json_t *overhead_facts(const Trace *trace) {
    Overhead overhead = overhead_of(trace);
    const Costs *costs = &overhead.costs;
    return json_pack("{sI sI sI sI sI sI}", "timed_calls", (json_int_t)overhead.timed_calls, "call_ns",
                     (json_int_t)costs->call, "probes_ns", (json_int_t)overhead.probes, "samples",
                     (json_int_t)costs->samples, "sampling_ns", (json_int_t)costs->sampling, "paused_ns",
                     (json_int_t)costs->paused);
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
    return json_pack(
        "{ss sI sI sI sI so so so}", "source", view->reads_events ? "events" : "totals", "events_dropped",
        (json_int_t)view_events_dropped(view), "calls_missed", (json_int_t)missed, "blocks_damaged",
        (json_int_t)damaged, "methods_muted", (json_int_t)count_muted(view), "overhead",
        view_has_paths(view) ? overhead_facts(view->trace) : json_null(), "runs", runs, "notes", notes);
}
