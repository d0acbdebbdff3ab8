#include "report/errors.h"

#include "report/units.h"

static const Column COLUMNS[] = {
    {"count", "COUNT", CELL_COUNT, 0},          {"lower_bounds", NULL, CELL_TEXT, 0},
    {"exception", "EXCEPTION", CELL_TEXT, 0},   {"began_in", "BEGAN IN", CELL_TEXT, 0},
    {"stopped_by", "STOPPED BY", CELL_TEXT, 0},
};

typedef struct {
    const Failure *failure;
    uint64_t count, class_count;
} Tally;

/* As in the runtime, an exception counts against the caller that it reaches, until it leaves that one too.
 * Once counted, it is followed through callers that began under another name of the thread. */
static void count_event(void *context, const Thread *thread, Call *call) {
    Tally *tallies = context;
    if (call->outcome != CALL_FAILED) {
        return;
    }
    bool is_counted = call->passed && call->mark == call->passed->index + 1;
    if (is_counted) {
        tallies[call->passed->index].count--;
    }
    bool counts = is_counted || thread->in_scope;
    tallies[call->failure->index].count += counts;
    call[-1].mark = counts ? call->failure->index + 1 : 0;
}

static int compare_classes(const void *left, const void *right) {
    return strcmp(((const Tally *)left)->failure->exception, ((const Tally *)right)->failure->exception);
}

static int compare_counts(const void *left, const void *right) {
    const Tally *a = left;
    const Tally *b = right;
    if (a->class_count != b->class_count) {
        return a->class_count < b->class_count ? 1 : -1;
    }
    if (compare_classes(a, b)) {
        return compare_classes(a, b);
    }
    return a->count != b->count
               ? (a->count < b->count) - (a->count > b->count)
               : (a->failure->index > b->failure->index) - (a->failure->index < b->failure->index);
}

/* The commonest class first, and within it the commonest route. */
static void sort_by_class(Tally *tallies, size_t count) {
    qsort(tallies, count, sizeof *tallies, compare_classes);
    for (size_t first = 0, end = 0; first < count;) {
        uint64_t sum = 0;
        for (; end < count && compare_classes(&tallies[first], &tallies[end]) == 0; end++) {
            sum += tallies[end].count;
        }
        for (; first < end; first++) {
            tallies[first].class_count = sum;
        }
    }
    qsort(tallies, count, sizeof *tallies, compare_counts);
}

static bool misses_errors(const View *view, const Method *method) {
    return view_is_narrowed(view) ? method->muted : method->uncounted;
}

static void explain_muting(View *view) {
    size_t count = 0;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        count += misses_errors(view, *method);
    }
    if (count) {
        view_note(
            view,
            "counts are lower bounds: muted methods (%s) see no exceptions, so one is missed or seems to "
            "begin in a timed caller; the totals of -Dprf.adaptive=true have them all",
            units_count(count).text);
    }
}

void errors_write(View *view, size_t limit, Output output) {
    const Trace *trace = view->trace;
    Tally *tallies = memory_zeroed(trace->failures.count, sizeof *tallies);
    for (size_t i = 0; i < trace->failures.count; i++) {
        tallies[i] = (Tally){trace->failures.items[i],
                             view_is_narrowed(view) ? 0 : trace->failures.items[i]->count, 0};
    }
    if (view_is_narrowed(view)) {
        view_replay(view, &(Consumer){.leave = count_event, .context = tallies, .sees_all_threads = true});
    }
    size_t count = 0;
    for (size_t i = 0; i < trace->failures.count; i++) {
        const Failure *failure = tallies[i].failure;
        bool selected =
            view_selects(view, failure->origin) || (failure->stopper && view_selects(view, failure->stopper));
        if (tallies[i].count && selected) {
            tallies[count++] = tallies[i];
        }
    }
    sort_by_class(tallies, count);

    Table table;
    table_begin(&table, view, output, "errors", COLUMNS, COUNT_OF(COLUMNS));
    const char *nobody = output_is_for_people(output) ? "(no traced method)" : NULL;
    for (size_t i = 0; i < count_within(limit, count); i++) {
        const Failure *failure = tallies[i].failure;
        json_t *row = json_pack("{ss sI ss ss? s[]}", "exception", failure->exception, "count",
                                (json_int_t)tallies[i].count, "began_in", failure->origin->name, "stopped_by",
                                failure->stopper ? failure->stopper->name : nobody, "lower_bounds");
        if (misses_errors(view, failure->origin) ||
            (failure->stopper && misses_errors(view, failure->stopper))) {
            row_mark(row, MARK_LOWER_BOUND, "count");
        }
        table_add(&table, row);
    }
    explain_muting(view);
    if (count == 0) {
        view_note(view, "no exception was seen to leave a traced method");
    } else if (table.rows < count) {
        view_note(view, "showing %s of %s rows; 'prftrace errors --limit 0' shows all",
                  units_count(table.rows).text, units_count(count).text);
    }
    table_end(&table);
    free(tallies);
}
