#include "report/sql.h"

#include "base/text.h"
#include "report/statements.h"
#include "report/units.h"

enum { QUOTED_CHARACTERS = 300 };

static const Column COLUMNS[] = {
    {"total_ns", "TOTAL", CELL_TIME, 0},
    {"calls", "CALLS", CELL_COUNT, 0},
    {"errors", "ERRORS", CELL_COUNT, COLUMN_OPTIONAL},
    {"mean_ns", "MEAN", CELL_TIME, 0},
    {"p95_ns", "P95", CELL_TIME, 0},
    {"max_ns", "MAX", CELL_TIME, 0},
    {"histogram", "LATENCY", CELL_HISTOGRAM, 0},
    {"requests", "REQUESTS", CELL_COUNT, COLUMN_OPTIONAL},
    {"calls_per_request", "PER REQUEST", CELL_RATIO, COLUMN_OPTIONAL},
    {"most_per_request", NULL, CELL_COUNT, 0},
    {"n_plus_one", NULL, CELL_TEXT, 0},
    {"issued_by", NULL, CELL_TEXT, 0},
    {"issued_under", NULL, CELL_TEXT, 0},
    {"endpoint", NULL, CELL_TEXT, 0},
    {"flag", "FLAG", CELL_TEXT, COLUMN_OPTIONAL},
    {"sql", "SQL", CELL_TEXT, 0},
};

static json_t *make_row(const Statement *statement, Output output) {
    const Totals *totals = &statement->totals;
    const RequestFigures *use = &statement->in_requests;
    json_t *row = json_object();
    row_set_text(row, "sql", statement->sql);
    row_set_number(row, "calls", totals->calls);
    row_set_number(row, "errors", totals->errors);
    row_set_number(row, "total_ns", totals->total);
    row_set_if_known(row, "mean_ns", totals->timed, totals->timed ? totals->durations / totals->timed : 0);
    uint64_t p95 = 0;
    bool has_p95 = totals_percentile(totals, 95, &p95);
    row_set_if_known(row, "p95_ns", has_p95, p95);
    row_set_number(row, "max_ns", totals->max);
    json_object_set_new(row, "estimated", json_boolean(totals->estimated));
    row_set_number(row, "requests", use->requests);
    json_object_set_new(row, "calls_per_request",
                        use->requests ? json_real((double)use->calls / (double)use->requests) : json_null());
    row_set_if_known(row, "most_per_request", use->requests, use->most_in_request);
    json_object_set_new(row, "n_plus_one", json_boolean(use->repeating_requests));
    row_set_text(row, "flag", use->repeating_requests ? "N+1" : "");
    row_set_text(row, "issued_by", use->issuer.site);
    row_set_text(row, "issued_under", use->issuer.caller ? use->issuer.caller->name : NULL);
    row_set_text(row, "endpoint", use->endpoint ? use->endpoint->name : NULL);
    if (output.format == FORMAT_PAGE) {
        row_set_histogram(row, "histogram", &totals->histogram);
    }
    return row;
}

static void describe_repetition(const Statement *statement, Buffer *out) {
    const RequestFigures *use = &statement->in_requests;
    const Issuer *issuer = &use->issuer;
    buffer_printf(out, "N+1 in %s of %s requests: %s", units_count(use->repeating_requests).text,
                  units_count(use->requests).text, issuer->site ? issuer->site : "one place");
    if (issuer->caller && !(issuer->site && span_starts_with(span_of(issuer->site), issuer->caller->name))) {
        buffer_printf(out, ", under %s,", issuer->caller->name);
    }
    buffer_printf(out, " runs this up to %s times for one %s: ", units_count(use->most_by_issuer).text,
                  use->endpoint ? use->endpoint->name : "request");
    Span rest = span_of(statement->sql);
    for (size_t i = 0; i < QUOTED_CHARACTERS && rest.size; i++) {
        text_take_character(&rest);
    }
    buffer_printf(out, "%.*s%s", (int)(strlen(statement->sql) - rest.size), statement->sql,
                  rest.size ? "..." : "");
}

/* These are the answer, so in text they go with the table and not among the notes. */
static void write_repetitions(const Statements *statements, View *view, Output output) {
    Buffer line = {0};
    Buffer printable = {0};
    VEC_EACH(const Statement, statement, statements) {
        line.size = printable.size = 0;
        if (statement->in_requests.repeating_requests) {
            describe_repetition(statement, &line);
        }
        if (line.size && output.format == FORMAT_PAGE) {
            view_note(view, "%s", buffer_string(&line));
        } else if (line.size && output.format == FORMAT_TEXT) {
            text_append_printable(&printable, buffer_span(&line));
            fprintf(output.stream, "\n%s\n", buffer_string(&printable));
        }
    }
    buffer_finish(&line);
    buffer_finish(&printable);
}

void sql_write(View *view, size_t limit, Output output) {
    Statements statements;
    bool needs_events = statements_build(&statements, view);
    Table table;
    table_begin(&table, view, output, "statements", COLUMNS, COUNT_OF(COLUMNS));
    size_t shown = count_within(limit, statements.count);
    for (size_t i = 0; i < shown; i++) {
        table_add(&table, make_row(&statements.items[i], output));
    }
    if (statements.count == 0) {
        view_note(view, "no statement was recorded; was the program rewritten with --layers jdbc?");
    } else if (shown < statements.count) {
        view_note(view, "showing %s of %s statements; 'prftrace sql --limit 0' shows all",
                  units_count(shown).text, units_count(statements.count).text);
    }
    if (needs_events && (view_events_dropped(view) || view->replayed.hidden_time) &&
        !view_is_narrowed(view)) {
        view_note(
            view,
            "calls and times are exact; the figures by request, and N+1, come from the events that remain");
    }
    table_end(&table);
    write_repetitions(&statements, view, output);
    statements_finish(&statements);
}
