#include "report/diff.h"

#include "report/units.h"

/* One method, written one way, whatever its ID in either trace. */
typedef struct {
    const char *name;
    uint64_t calls, value;
    bool known, estimated;
} Side;

typedef struct {
    VEC(Side) sides; /* by name */
} Sides;

typedef struct {
    const char *name;
    const Side *before, *after; /* NULL where it was not called */
    double impact;              /* the change over all of its calls */
    bool regression;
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
        Side side = {summary->name, summary->totals.calls, 0, false, summary->totals.estimated != 0};
        side.known = summary_value(summary, metric, &side.value);
        VEC_PUSH(&sides->sides, side);
    }
    VEC_SORT(&sides->sides, compare_names);
    summaries_finish(&summaries);
}

static double value_of(const Side *side) {
    return side && side->known ? (double)side->value : 0;
}

static bool is_comparable(const Change *change) {
    return change->before && change->after && change->before->known && change->after->known;
}

static Change assess(const Side *before, const Side *after, const DiffOptions *options) {
    const Side *latest = after ? after : before;
    Change change = {latest->name, before, after, value_of(after) - value_of(before), false};
    if (options->metric >= METRIC_MEAN && options->metric <= METRIC_P99) {
        change.impact *= (double)latest->calls;
    }
    change.regression = is_comparable(&change) && options->most_percent >= 0 &&
                        value_of(after) > value_of(before) * (1 + options->most_percent / 100) &&
                        (is_count(options->metric) || change.impact >= (double)options->noise);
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

static json_t *make_row(const Change *change, const Column *values) {
    const Side *before = change->before;
    const Side *after = change->after;
    json_t *row = json_object();
    row_set_text(row, "method", change->name);
    row_set_text(row, "status", change->regression ? "regression" : !before ? "new" : !after ? "gone" : "");
    row_set_if_known(row, values[0].key, before && before->known, before ? before->value : 0);
    row_set_if_known(row, values[1].key, after && after->known, after ? after->value : 0);
    bool comparable = before && after && is_comparable(change);
    row_set_if_known(row, values[2].key, comparable, comparable ? after->value - before->value : 0);
    json_object_set_new(row, "change_percent",
                        comparable && before->value
                            ? json_real(100 * (value_of(after) / value_of(before) - 1))
                            : json_null());
    row_set_number(row, "calls_before", before ? before->calls : 0);
    row_set_number(row, "calls_after", after ? after->calls : 0);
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
        if (change->before && change->after && !is_comparable(change) && unknown++ == 0) {
            example = change->name;
        }
    }
    if (unknown) {
        view_warn(view, "methods without a value for '%s' in both traces are not compared (%s), such as %s",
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
    VEC(Change) changes = {0};
    for (size_t i = 0, j = 0; i < old.sides.count || j < new.sides.count;) {
        int order = i == old.sides.count   ? 1
                    : j == new.sides.count ? -1
                                           : compare_names(&old.sides.items[i], &new.sides.items[j]);
        Change change = assess(order <= 0 ? &old.sides.items[i++] : NULL,
                               order >= 0 ? &new.sides.items[j++] : NULL, options);
        result.compared += is_comparable(&change);
        result.regressions += change.regression;
        VEC_PUSH(&changes, change);
    }
    VEC_SORT(&changes, compare_changes);
    warn_of_unknown(after, changes.items, changes.count, options->metric);
    write_changes(after, changes.items, changes.count, options, output);
    VEC_FINISH(&changes);
    VEC_FINISH(&old.sides);
    VEC_FINISH(&new.sides);
    return result;
}
