#include "report/methods.h"

#include "report/units.h"

static const char *const METRIC_KEYS[METRIC_COUNT] = {"total_ns", "self_ns", "calls",      "errors",
                                                      "mean_ns",  "p50_ns",  "p95_ns",     "p99_ns",
                                                      "max_ns",   "cpu_ns",  "waiting_ns", "charged_ns"};

static const Column COLUMNS[] = {
    {"total_ns", "TOTAL", CELL_TIME, 0},
    {"self_ns", "SELF", CELL_TIME, 0},
    {"idle_ns", "IDLE", CELL_TIME, COLUMN_OPTIONAL},
    {"cpu_ns", "CPU", CELL_TIME, COLUMN_CPU},
    {"waiting_ns", "WAITING", CELL_TIME, COLUMN_CPU},
    {"charged_ns", "CHARGED", CELL_TIME, COLUMN_CHARGED},
    {"self_cpu_ns", NULL, CELL_TIME, COLUMN_CPU},
    {"self_waiting_ns", NULL, CELL_TIME, COLUMN_CPU},
    {"cpu_calls", NULL, CELL_COUNT, COLUMN_CPU},
    {"calls", "CALLS", CELL_COUNT, 0},
    {"errors", "ERRORS", CELL_COUNT, 0},
    {"unfinished", "UNFINISHED", CELL_COUNT, COLUMN_OPTIONAL},
    {"mean_ns", "MEAN", CELL_TIME, 0},
    {"p50_ns", "P50", CELL_TIME, 0},
    {"p95_ns", "P95", CELL_TIME, 0},
    {"p99_ns", "P99", CELL_TIME, 0},
    {"max_ns", "MAX", CELL_TIME, 0},
    {"histogram", "LATENCY", CELL_HISTOGRAM, 0},
    {"estimated", NULL, CELL_TEXT, 0},
    {"muted", NULL, CELL_TEXT, 0},
    EVIDENCE_COLUMNS,
};

static const Column NAME_COLUMNS[] = {
    [GROUP_METHOD] = {"method", "METHOD", CELL_TEXT, 0},
    [GROUP_ID] = {"id", "ID", CELL_TEXT, 0},
    [GROUP_CLASS] = {"class", "CLASS", CELL_TEXT, 0},
    [GROUP_PACKAGE] = {"package", "PACKAGE", CELL_TEXT, 0},
    [GROUP_LAYER] = {"layer", "LAYER", CELL_TEXT, 0},
    [GROUP_ENDPOINT] = {"endpoint", "ENDPOINT", CELL_TEXT, 0},
};

typedef struct {
    const Summary *summary;
    uint64_t value;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->value != b->value) {
        return a->value < b->value ? 1 : -1;
    }
    int order = strcmp(a->summary->name, b->summary->name);
    return order ? order : (a->summary > b->summary) - (a->summary < b->summary);
}

static Ranked *rank(const Summaries *summaries, const View *view, Metric metric) {
    VEC_EACH(const Summary, summary, &summaries->rows) {
        metric = metric == METRIC_TOTAL && summary->total_unknown ? METRIC_SELF : metric;
    }
    Ranked *ranking = memory_zeroed(summaries->rows.count + 1, sizeof *ranking);
    for (size_t i = 0; i < summaries->rows.count; i++) {
        const Summary *summary = &summaries->rows.items[i];
        ranking[i] = (Ranked){summary, summary_figure(summary, view, metric).value};
    }
    qsort(ranking, summaries->rows.count, sizeof *ranking, compare_ranked);
    return ranking;
}

static json_t *make_row(const View *view, const MethodsOptions *options, const Summary *summary) {
    json_t *row = json_object();
    row_set_text(row, NAME_COLUMNS[options->grouping].key, summary->name);
    if (options->grouping == GROUP_METHOD) {
        row_set_text(row, "id", summary->method->id);
    }
    bool estimated = summary_figure(summary, view, METRIC_TOTAL).kind == FIGURE_SAMPLED;
    json_object_set_new(row, "estimated", json_boolean(estimated || summary->totals.estimated));
    json_object_set_new(row, "muted", json_boolean(summary->muted));
    row_set_evidence(row, evidence_of(view, summary->method, estimated, summary->totals.calls),
                     &summary->sampled);
    Clocks clocks = summary_clocks(summary);
    row_set_clocks(row, view, &clocks, summary->self_samples ? NULL : &summary->totals.cpu);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Figure figure = summary_figure(summary, view, metric);
        if (metric < METRIC_CPU) {
            row_set_if_known(row, METRIC_KEYS[metric], figure.kind != FIGURE_UNKNOWN, figure.value);
        }
        row_mark_figure(row, METRIC_KEYS[metric], figure);
    }
    row_set_number(row, "unfinished", summary->totals.unfinished);
    row_set_if_known(row, "idle_ns", summary->idle, summary->idle);
    row_mark(row, MARK_SAMPLED, "idle_ns");
    return row;
}

static void explain(View *view, const Summaries *summaries, Grouping grouping) {
    Totals all = {0};
    uint64_t idle = 0;
    VEC_EACH(const Summary, summary, &summaries->rows) {
        all.calls += summary->totals.calls;
        all.unfinished += summary->totals.unfinished;
        all.estimated += summary->totals.estimated;
        idle += summary->idle;
        all.cpu.calls += summary->totals.cpu.calls;
    }
    if (grouping == GROUP_ENDPOINT && !view->has_requests) {
        view_note(view, "no request was recorded; was the program rewritten with --layers web?");
    } else if (all.calls == 0 && !view_is_narrowed(view)) {
        view_note(view, "no calls were recorded; is prf.level off, or below the level of the rules?");
    }
    if (all.unfinished) {
        view_note(view,
                  "unfinished calls (%s) count with their time so far; 'prftrace slow --unfinished' shows "
                  "their stacks",
                  units_count(all.unfinished).text);
        view_explain_unfinished(view);
    }
    if (all.estimated) {
        view_note(view, "times marked ~ are estimated from a sample (prf.adaptive); counts are exact");
    }
    view_explain_muting(view);
    if (idle) {
        view_note(view,
                  "IDLE is waiting for work or for other threads, outside any request; SELF leaves it out");
    }
    view_explain_cpu(view, all.calls, all.cpu.calls);
    if (view->trace->other->totals.calls) {
        view_warn(view,
                  "(other) counts the methods that found no room for totals of their own; raise prf.size");
    }
    view_explain_overhead(view);
}

void methods_write(View *view, const MethodsOptions *options, Output output) {
    Summaries summaries;
    summaries_build(&summaries, view, options->grouping);
    explain(view, &summaries, options->grouping);

    VEC(Column) columns = {0};
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        VEC_PUSH(&columns, COLUMNS[i]);
    }
    if (options->grouping == GROUP_METHOD) {
        VEC_PUSH(&columns, NAME_COLUMNS[GROUP_ID]);
    }
    VEC_PUSH(&columns, NAME_COLUMNS[options->grouping]);

    Table table;
    table_begin(&table, view, output, options->grouping == GROUP_METHOD ? "methods" : "groups", columns.items,
                columns.count);
    Ranked *ranking = rank(&summaries, view, options->sort);
    size_t shown = count_within(options->limit, summaries.rows.count);
    for (size_t i = 0; i < shown; i++) {
        json_t *row = make_row(view, options, ranking[i].summary);
        if (output.format == FORMAT_PAGE) {
            const Summary *summary = ranking[i].summary;
            row_set_histogram(row, "histogram",
                              summary->muted ? &(Histogram){0} : &summary->totals.histogram);
        }
        table_add(&table, row);
    }
    if (shown < summaries.rows.count) {
        view_note(view, "showing %s of %s rows; 'prftrace report --limit 0' shows all",
                  units_count(shown).text, units_count(summaries.rows.count).text);
    }
    table_end(&table);
    free(ranking);
    VEC_FINISH(&columns);
    summaries_finish(&summaries);
}
