#include "report/diff.h"

#include "report/units.h"

#include <math.h>

/* One method, written one way, whatever its ID in either trace. */
typedef struct {
    const char *name;
    Figure calls, figure;
    bool estimated;
} Side;

typedef struct {
    VEC(Side) sides; /* by name */
} Sides;

typedef struct {
    const char *name;
    const Side *before, *after; /* NULL where it was not called */
    double impact;              /* the change over all of its calls */
    bool regression;
    bool uncertain; /* it is over the limit by less than chance can do to so few samples */
} Change;

static bool is_count(Metric metric) {
    return metric == METRIC_CALLS || metric == METRIC_ERRORS;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Side *)left)->name, ((const Side *)right)->name);
}

static void measure(View *view, Metric metric, Sides *sides) {
    Summaries summaries;
    summaries_build(&summaries, view, GROUP_NAME);
    VEC_EACH(const Summary, summary, &summaries.rows) {
        /* The collector's pauses are no method's, and vary too much to hold to a limit. */
        if (summary->method != view->trace->pause) {
            VEC_PUSH(&sides->sides,
                     (Side){summary->name, summary_figure(summary, view, METRIC_CALLS),
                            summary_figure(summary, view, metric), summary->totals.estimated != 0});
        }
    }
    view_explain_muting(view);
    VEC_SORT(&sides->sides, compare_names);
    summaries_finish(&summaries);
}

static Figure figure_of(const Side *side) {
    return side ? side->figure : (Figure){0};
}

static double value_of(const Side *side) {
    return (double)figure_of(side).value;
}

static bool is_value(const Side *side) {
    return figure_of(side).kind == FIGURE_MEASURED || figure_of(side).kind == FIGURE_SAMPLED;
}

static bool is_comparable(const Change *change) {
    return is_value(change->before) && is_value(change->after);
}

static Change assess(const Side *before, const Side *after, const DiffOptions *options) {
    const Side *latest = after ? after : before;
    Change change = {latest->name, before, after, value_of(after) - value_of(before), false, false};
    if (options->metric >= METRIC_MEAN && options->metric <= METRIC_P99) {
        change.impact *= (double)latest->calls.value;
    }
    /* A lower bound that is over the limit proves a regression. It proves nothing else. */
    double excess = value_of(after) - value_of(before) * (1 + options->most_percent / 100);
    bool is_over = is_value(before) && options->most_percent >= 0 && excess > 0 &&
                   (is_count(options->metric) || change.impact >= (double)options->noise);
    change.regression = is_over && excess > hypot(figure_of(before).margin, figure_of(after).margin);
    change.uncertain = is_over && !change.regression;
    change.impact = before && after && !is_comparable(&change) && !is_over ? 0 : change.impact;
    return change;
}

static int compare_changes(const void *left, const void *right) {
    const Change *a = left;
    const Change *b = right;
    double size_a = a->impact < 0 ? -a->impact : a->impact;
    double size_b = b->impact < 0 ? -b->impact : b->impact;
    if (a->regression != b->regression) {
        return a->regression ? -1 : 1;
    }
    return size_a != size_b ? (size_a < size_b) - (size_a > size_b) : strcmp(a->name, b->name);
}

static void set_figure(json_t *row, const char *key, Figure figure) {
    row_set_if_known(row, key, figure.kind != FIGURE_UNKNOWN, figure.value);
    row_mark_figure(row, key, figure);
}

static json_t *make_row(const Change *change, const Column *values) {
    const Side *before = change->before;
    const Side *after = change->after;
    const char *status = change->regression  ? "regression"
                         : change->uncertain ? "uncertain"
                         : !before           ? "new"
                         : !after            ? "gone"
                                             : "";
    json_t *row =
        json_pack("{ss ss s[] s[]}", "method", change->name, "status", status, "sampled", "lower_bounds");
    set_figure(row, values[0].key, figure_of(before));
    set_figure(row, values[1].key, figure_of(after));
    bool comparable = is_comparable(change);
    row_set_if_known(row, values[2].key, comparable, figure_of(after).value - figure_of(before).value);
    json_object_set_new(row, "change_percent",
                        comparable && figure_of(before).value
                            ? json_real(100 * (value_of(after) / value_of(before) - 1))
                            : json_null());
    if (figure_of(before).kind == FIGURE_SAMPLED || figure_of(after).kind == FIGURE_SAMPLED) {
        row_mark(row, MARK_SAMPLED, values[2].key);
        row_mark(row, MARK_SAMPLED, "change_percent");
    }
    set_figure(row, "calls_before", before ? before->calls : (Figure){.kind = FIGURE_MEASURED});
    set_figure(row, "calls_after", after ? after->calls : (Figure){.kind = FIGURE_MEASURED});
    json_object_set_new(row, "estimated",
                        json_boolean((before && before->estimated) || (after && after->estimated)));
    return row;
}

static void write_changes(View *view, const Change *changes, size_t count, const DiffOptions *options,
                          Output output) {
    bool counts = is_count(options->metric);
    CellKind kind = counts ? CELL_COUNT : CELL_TIME;
    const Column columns[] = {
        {counts ? "before" : "before_ns", "BEFORE", kind, 0},
        {counts ? "after" : "after_ns", "AFTER", kind, 0},
        {counts ? "change" : "change_ns", "CHANGE", kind, COLUMN_SIGNED},
        {"change_percent", "PERCENT", CELL_PERCENT, COLUMN_SIGNED},
        {"calls_before", "CALLS BEFORE", CELL_COUNT, 0},
        {"calls_after", "CALLS AFTER", CELL_COUNT, 0},
        {"sampled", NULL, CELL_TEXT, 0},
        {"lower_bounds", NULL, CELL_TEXT, 0},
        {"status", "STATUS", CELL_TEXT, COLUMN_OPTIONAL},
        {"method", "METHOD", CELL_TEXT, 0},
    };
    Table table;
    table_begin(&table, view, output, "methods", columns, COUNT_OF(columns));
    for (size_t i = 0; i < count && (i < options->limit || !options->limit || changes[i].regression); i++) {
        table_add(&table, make_row(&changes[i], columns));
    }
    if (table.rows < count) {
        view_note(view, "showing %s of %s rows; --limit 0 shows all", units_count(table.rows).text,
                  units_count(count).text);
    }
    table_end(&table);
}

static void warn_of_unknown(View *view, const Change *changes, size_t count, Metric metric) {
    size_t unknown = 0;
    const char *example = NULL;
    for (size_t i = 0; i < count; i++) {
        const Change *change = &changes[i];
        if (change->before && change->after && !is_comparable(change) && !change->regression &&
            unknown++ == 0) {
            example = change->name;
        }
    }
    if (unknown) {
        view_warn(view,
                  "methods without a value for '%s' in both traces, or with only a lower bound, are not "
                  "compared (%s), such as %s",
                  METRIC_NAMES[metric], units_count(unknown).text, example);
    }
}

DiffResult diff_write(View *before, View *after, const DiffOptions *options, Output output) {
    Sides old = {0};
    Sides new = {0};
    measure(before, options->metric, &old);
    measure(after, options->metric, &new);
    view_conclude(before);
    VEC_EACH(const Note, note, &before->notes) {
        (note->warning ? view_warn : view_note)(after, "before: %s", note->text);
    }

    DiffResult result = {0};
    size_t uncertain = 0;
    VEC(Change) changes = {0};
    for (size_t i = 0, j = 0; i < old.sides.count || j < new.sides.count;) {
        int order = i == old.sides.count   ? 1
                    : j == new.sides.count ? -1
                                           : compare_names(&old.sides.items[i], &new.sides.items[j]);
        Change change = assess(order <= 0 ? &old.sides.items[i++] : NULL,
                               order >= 0 ? &new.sides.items[j++] : NULL, options);
        result.compared += is_comparable(&change) || change.regression;
        uncertain += change.uncertain;
        result.regressions += change.regression;
        VEC_PUSH(&changes, change);
    }
    VEC_SORT(&changes, compare_changes);
    warn_of_unknown(after, changes.items, changes.count, options->metric);
    if (uncertain) {
        view_note(
            after,
            "uncertain methods (%s) are over the limit, but on too few samples to tell; longer runs would",
            units_count(uncertain).text);
    }
    write_changes(after, changes.items, changes.count, options, output);
    VEC_FINISH(&changes);
    VEC_FINISH(&old.sides);
    VEC_FINISH(&new.sides);
    return result;
}
