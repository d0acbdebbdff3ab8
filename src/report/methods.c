#include "report/methods.h"

#include "report/units.h"

/* What timing one call costs on current hardware. It only decides whether to give advice. */
enum {
    PROBE_NANOSECONDS = 65,
    CPU_CLOCK_NANOSECONDS = 1000,
    ADVISE_FROM_CALLS = 1000000,
    ADVISE_FROM_CPU_CALLS = 50000,
    ADVISE_FROM_PERCENT = 20
};

static const char *const METRIC_KEYS[METRIC_COUNT] = {"total_ns", "self_ns", "calls",      "errors",
                                                      "mean_ns",  "p50_ns",  "p95_ns",     "p99_ns",
                                                      "max_ns",   "cpu_ns",  "waiting_ns", "charged_ns"};

static const Column COLUMNS[] = {
    {"total_ns", "TOTAL", CELL_TIME, 0},
    {"self_ns", "SELF", CELL_TIME, 0},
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

static Ranked *rank(const Summaries *summaries, Metric metric) {
    VEC_EACH(const Summary, summary, &summaries->rows) {
        metric = metric == METRIC_TOTAL && summary->total_unknown ? METRIC_SELF : metric;
    }
    Ranked *ranking = memory_zeroed(summaries->rows.count + 1, sizeof *ranking);
    for (size_t i = 0; i < summaries->rows.count; i++) {
        uint64_t value = 0;
        bool known = summary_value(&summaries->rows.items[i], metric, &value);
        ranking[i] = (Ranked){&summaries->rows.items[i], known ? value : 0};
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
    row_set_number(row, "unfinished", summary->totals.unfinished);
    json_object_set_new(row, "estimated", json_boolean(summary->totals.estimated));
    row_set_clocks(row, view, &(Clocks){.has_cpu = summary->totals.cpu.calls}, &summary->totals.cpu);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        uint64_t value = 0;
        bool known = summary_value(summary, metric, &value);
        if (metric == METRIC_CHARGED ? view->wall_timed != NULL : metric < METRIC_CPU || view->has_cpu) {
            row_set_if_known(row, METRIC_KEYS[metric], known, value);
        }
    }
    return row;
}

static void explain_overhead(View *view) {
    uint64_t timed = 0;
    uint64_t with_cpu = 0;
    uint64_t traced = 0;
    bool adaptive = false;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        timed += (*method)->totals.timed;
        with_cpu += (*method)->totals.cpu.calls;
        traced += (*method)->totals.self;
        adaptive = adaptive || (*method)->totals.estimated;
    }
    uint64_t cost = timed * PROBE_NANOSECONDS;
    uint64_t whole = time_max(traced, time_less(view_end(view), view_start(view)));
    if (with_cpu >= ADVISE_FROM_CPU_CALLS &&
        with_cpu * CPU_CLOCK_NANOSECONDS >= whole / 100 * ADVISE_FROM_PERCENT) {
        view_note(view,
                  "reading the CPU clock for %s calls took a large share of this run, which shows as their "
                  "callers' self time; trace fewer small methods, or turn prf.cpu off",
                  units_count(with_cpu).text);
    } else if (!adaptive && timed >= ADVISE_FROM_CALLS && cost >= whole / 100 * ADVISE_FROM_PERCENT) {
        view_note(
            view,
            "timing %s calls took about %s, a large share of this run; with -Dprf.adaptive=true, hot and "
            "tiny methods are counted on every call but timed on a sample",
            units_count(timed).text, units_duration(time_min(cost, whole)).text);
    }
}

static void explain(View *view, const Summaries *summaries, Grouping grouping) {
    Totals all = {0};
    VEC_EACH(const Summary, summary, &summaries->rows) {
        all.calls += summary->totals.calls;
        all.unfinished += summary->totals.unfinished;
        all.estimated += summary->totals.estimated;
        all.timed += summary->totals.timed;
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
    view_explain_cpu(view, all.calls, all.cpu.calls);
    if (view->trace->other->totals.calls) {
        view_warn(view,
                  "(other) counts the methods that found no room for totals of their own; raise prf.size");
    }
    explain_overhead(view);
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
    Ranked *ranking = rank(&summaries, options->sort);
    size_t shown = count_within(options->limit, summaries.rows.count);
    for (size_t i = 0; i < shown; i++) {
        json_t *row = make_row(view, options, ranking[i].summary);
        if (output.format == FORMAT_PAGE) {
            row_set_histogram(row, "histogram", &ranking[i].summary->totals.histogram);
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
