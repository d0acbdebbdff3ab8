/* A summary's figures, each with what it rests on. */
#include "report/summary.h"

static Figure measured_if(bool known, uint64_t value) {
    return known ? (Figure){FIGURE_MEASURED, value, 0} : (Figure){0};
}

static Figure time_figure(const Summary *summary, const View *view, uint64_t value, uint64_t samples) {
    if (samples || (summary->muted && view->has_samples)) {
        return (Figure){FIGURE_SAMPLED, value, sampled_margin(samples) * (double)view->sample_weight};
    }
    return (Figure){summary->muted ? FIGURE_LOWER_BOUND : FIGURE_MEASURED, value, 0};
}

static Figure total_figure(const Summary *summary, const View *view) {
    Figure total = time_figure(summary, view, summary->totals.total, summary->total_samples);
    total.kind = summary->total_partial && total.kind == FIGURE_MEASURED ? FIGURE_LOWER_BOUND : total.kind;
    return summary->total_unknown ? (Figure){0} : total;
}

/* The calls that were timed before a method was muted are its first and slowest. */
static Figure call_figure(const Summary *summary, Metric metric) {
    const Totals *totals = &summary->totals;
    uint64_t value = metric == METRIC_MAX ? totals->max : totals->durations / time_max(totals->timed, 1);
    bool known = metric == METRIC_MAX ? totals->calls != 0 : totals->timed != 0;
    if (metric == METRIC_P50 || metric == METRIC_P95 || metric == METRIC_P99) {
        known = totals_percentile(totals, metric == METRIC_P50 ? 50 : metric == METRIC_P95 ? 95 : 99, &value);
        /* The histogram has the probes' cost in it. A short call has less of that than the mean. */
        uint64_t cost = time_min(summary->deducted / time_max(totals->timed, 1),
                                 time_share(value, summary->deducted, totals->durations + summary->deducted));
        value -= totals->timed > 1 && summary->deducted ? cost : 0;
    }
    return measured_if(known && !summary->muted, value);
}

Clocks summary_clocks(const Summary *summary) {
    bool is_timed = !summary->total_samples && !(summary->muted && summary->sampled.samples.count);
    ClockEvidence evidence = {summary->totals.total,
                              is_timed ? &summary->totals.cpu : NULL,
                              summary->charged_waiting,
                              &summary->sampled,
                              UINT64_MAX,
                              summary->listed};
    Clocks clocks = summary->total_unknown ? (Clocks){0} : sampled_clocks(&evidence);
    clocks.has_charged = clocks.has_charged && (summary->listed || !summary->charged_unknown);
    return clocks;
}

static Figure clock_figure(const Summary *summary, const View *view, Metric metric) {
    Clocks clocks = summary_clocks(summary);
    bool is_charged = metric == METRIC_CHARGED;
    Figure figure = total_figure(summary, view);
    figure.value = is_charged ? clocks.charged : metric == METRIC_CPU ? clocks.cpu : clocks.waiting;
    if (is_charged ? clocks.charged_sampled : clocks.cpu_sampled) {
        /* A share of n samples has a standard deviation of at most half that of the count. */
        uint64_t count = summary->sampled.samples.count;
        figure.kind = FIGURE_SAMPLED;
        figure.margin += (double)summary->totals.total * sampled_margin(count) / 2 / (double)count;
    } else if (is_charged && summary->charged_partial && figure.kind == FIGURE_MEASURED) {
        figure.kind = FIGURE_LOWER_BOUND;
    }
    return (is_charged ? clocks.has_charged && view->wall_timed : clocks.has_cpu) ? figure : (Figure){0};
}

Figure summary_figure(const Summary *summary, const View *view, Metric metric) {
    const Totals *totals = &summary->totals;
    if (metric == METRIC_CALLS || metric == METRIC_ERRORS) {
        bool has_calls = !summary->method->is_frame && summary->method != view->trace->pause;
        Figure count = measured_if(has_calls, metric == METRIC_CALLS ? totals->calls : totals->errors);
        count.kind = summary->uncounted ? FIGURE_LOWER_BOUND : count.kind;
        return count;
    }
    return metric == METRIC_TOTAL  ? total_figure(summary, view)
           : metric == METRIC_SELF ? time_figure(summary, view, totals->self, summary->self_samples)
           : metric >= METRIC_CPU  ? clock_figure(summary, view, metric)
                                   : call_figure(summary, metric);
}
