#include "trace/statement_uses.h"

void statement_use_read(Trace *trace, Run *run, const Method *method, Cursor *record) {
    RequestFigures figures = {0};
    figures.requests = cursor_le64(record);
    figures.calls = cursor_le64(record);
    figures.most_in_request = cursor_le64(record);
    figures.repeating_requests = cursor_le64(record);
    figures.most_by_issuer = cursor_le64(record);
    figures.issuer.site = run_key(run, cursor_le32(record)).site;
    figures.issuer.caller = run_key(run, cursor_le32(record)).method;
    figures.endpoint = run_key(run, cursor_le32(record)).method;
    if (!record->failed) {
        ARENA_PUSH(&trace->arena, &run->statement_uses, (StatementUse){method, figures});
    }
}

void request_figures_add(RequestFigures *sum, const RequestFigures *more) {
    sum->requests += more->requests;
    sum->calls += more->calls;
    sum->most_in_request = time_max(sum->most_in_request, more->most_in_request);
    sum->repeating_requests += more->repeating_requests;
    if (more->most_by_issuer > sum->most_by_issuer) {
        sum->most_by_issuer = more->most_by_issuer;
        sum->issuer = more->issuer;
        sum->endpoint = more->endpoint;
    }
}
