#include "report/statements.h"

#include "base/hash.h"
#include "report/summary.h"

enum { NO_STATEMENT = INT32_MAX };

/* Executions in a row. One without a statement says which endpoint the request is for. */
typedef struct {
    uint64_t request;
    Issuer issuer;
    uint32_t statement, count;
} Use;

typedef struct {
    View *view;
    Statements *statements;
    uint32_t *statement_of; /* by method */
    bool **uncounted;       /* by run and statement: only the events can tell. NULL for a run without any */
    VEC(Use) uses;
} Builder;

typedef struct {
    uint32_t index;
    UT_hash_handle hh;
} Known;

static int by_total(const void *left, const void *right) {
    const Statement *a = left;
    const Statement *b = right;
    return a->totals.total != b->totals.total ? (a->totals.total < b->totals.total ? 1 : -1)
                                              : strcmp(a->sql, b->sql);
}

static void add_totals(Builder *builder) {
    View *view = builder->view;
    Summaries summaries;
    summaries_build(&summaries, view, GROUP_METHOD);
    Known *known = NULL;
    VEC_EACH(const Summary, summary, &summaries.rows) {
        const Method *method = summary->method;
        if (!method_has(method, TRAIT_SQL)) {
            continue;
        }
        Known *entry = NULL;
        HASH_FIND_STR(known, method->text, entry);
        if (!entry) {
            entry = ARENA_NEW(&view->arena, Known, 1);
            entry->index = (uint32_t)builder->statements->count;
            HASH_ADD_KEYPTR(hh, known, method->text, strlen(method->text), entry);
            VEC_PUSH(builder->statements, (Statement){.sql = method->text});
        }
        Statement *statement = &builder->statements->items[entry->index];
        builder->statement_of[method->index] = entry->index;
        statement->is_batch |= method_has(method, TRAIT_BATCH);
        totals_add(&statement->totals, &summary->totals);
    }
    HASH_CLEAR(hh, known);
    summaries_finish(&summaries);
}

/* A statement that a mapper such as JPA runs is issued by whoever called the mapper. */
static Issuer issuer_of(const Call *call) {
    Issuer issuer = {call->site, NULL};
    const Call *outer = call - 1;
    for (; outer->depth && method_has(outer->method, TRAIT_GENERATES_SQL); outer--) {
        issuer.site = outer->site;
    }
    for (; outer->depth && !issuer.caller && outer->request == call->request; outer--) {
        issuer.caller = outer->method->is_point ? NULL : outer->method;
    }
    return issuer;
}

static bool is_same_place(const Use *a, const Use *b) {
    return a->request == b->request && a->statement == b->statement && a->issuer.site == b->issuer.site &&
           a->issuer.caller == b->issuer.caller;
}

/* A request names its statements' endpoint even if it began under another name of the thread. */
static void note_use(void *context, const Thread *thread, Call *call) {
    Builder *builder = context;
    uint32_t statement = builder->statement_of[call->method->index];
    const bool *uncounted = builder->uncounted[thread->run->index];
    if (!uncounted) {
        return;
    }
    if (call_is_request(call)) {
        VEC_PUSH(&builder->uses, (Use){call->request->number, {NULL, call->method}, NO_STATEMENT, 0});
    } else if (thread->in_scope && statement != NO_STATEMENT && uncounted[statement] && call->request &&
               call->outcome != CALL_UNCOUNTED) {
        Use use = {call->request->number, issuer_of(call), statement, 1};
        if (builder->uses.count && is_same_place(&use, &builder->uses.items[builder->uses.count - 1])) {
            builder->uses.items[builder->uses.count - 1].count++;
        } else {
            VEC_PUSH(&builder->uses, use);
        }
    }
}

/* A request's endpoint comes first, and then its statements place by place. */
static int by_request(const void *left, const void *right) {
    const Use *a = left;
    const Use *b = right;
    if (a->request != b->request) {
        return a->request < b->request ? -1 : 1;
    }
    if (a->statement != b->statement) {
        return a->statement > b->statement ? -1 : 1;
    }
    int order = strcmp(a->issuer.site ? a->issuer.site : "", b->issuer.site ? b->issuer.site : "");
    return order ? order
                 : strcmp(a->issuer.caller ? a->issuer.caller->name : "",
                          b->issuer.caller ? b->issuer.caller->name : "");
}

/* Takes the uses of one statement in one request, and gives the next use. */
static const Use *add_request(Statement *statement, const Use *use, const Use *end, const Method *endpoint) {
    const Use *first = use;
    RequestFigures figures = {.requests = 1, .endpoint = endpoint};
    while (use < end && use->request == first->request && use->statement == first->statement) {
        const Use *place = use;
        uint64_t count = 0;
        for (; use < end && by_request(place, use) == 0; use++) {
            count += use->count;
        }
        figures.calls += count;
        if (count > figures.most_by_issuer) {
            figures.most_by_issuer = count;
            figures.issuer = place->issuer;
        }
    }
    figures.most_in_request = figures.calls;
    figures.repeating_requests = figures.most_by_issuer >= REPETITION_N_PLUS_ONE;
    request_figures_add(&statement->in_requests, &figures);
    return use;
}

static void add_from_events(Builder *builder) {
    view_replay(builder->view, &(Consumer){.leave = note_use, .context = builder, .sees_all_threads = true});
    VEC_SORT(&builder->uses, by_request);
    if (!builder->uses.count) {
        return;
    }
    const Use *root = NULL;
    const Use *end = builder->uses.items + builder->uses.count;
    for (const Use *use = builder->uses.items; use < end;) {
        if (use->statement == NO_STATEMENT) {
            root = use++;
        } else {
            const Method *endpoint = root && root->request == use->request ? root->issuer.caller : NULL;
            use = add_request(&builder->statements->items[use->statement], use, end, endpoint);
        }
    }
}

/* Adds what the runtime has counted, and gives the run's entry in `uncounted`. It has counted nothing in
 * format 1, nor where its tables were full, nor for a request that another recorder began. */
static bool *add_counted(Builder *builder, const Run *run) {
    Statement *statements = builder->statements->items;
    bool *uncounted = memory_zeroed(builder->statements->count, sizeof *uncounted);
    VEC_EACH(const Key, key, &run->keys) {
        if (key->method && builder->statement_of[key->method->index] != NO_STATEMENT) {
            uncounted[builder->statement_of[key->method->index]] = true;
        }
    }
    for (size_t i = 0; i < run->statement_uses.count && !view_is_narrowed(builder->view); i++) {
        const StatementUse *use = &run->statement_uses.items[i];
        uint32_t statement = builder->statement_of[use->method->index];
        if (statement != NO_STATEMENT && (use->figures.requests || run->recorders <= 1)) {
            request_figures_add(&statements[statement].in_requests, &use->figures);
            uncounted[statement] = false;
        }
    }
    if (!memchr(uncounted, true, builder->statements->count)) {
        free(uncounted);
        return NULL;
    }
    return uncounted;
}

static bool add_uses(Builder *builder) {
    const Trace *trace = builder->view->trace;
    builder->uncounted = memory_zeroed(trace->runs.count, sizeof *builder->uncounted);
    bool needs_events = false;
    for (size_t i = 0; i < trace->runs.count; i++) {
        builder->uncounted[i] = add_counted(builder, trace->runs.items[i]);
        needs_events |= builder->uncounted[i] != NULL;
    }
    if (needs_events) {
        add_from_events(builder);
    }
    for (size_t i = 0; i < trace->runs.count; i++) {
        free(builder->uncounted[i]);
    }
    free(builder->uncounted);
    VEC_EACH(Statement, statement, builder->statements) {
        /* A text in parentheses stands for many statements. */
        if (statement->is_batch || statement->sql[0] == '(') {
            statement->in_requests.repeating_requests = 0;
        }
    }
    return needs_events;
}

bool statements_build(Statements *statements, View *view) {
    *statements = (Statements){0};
    size_t method_count = view->trace->methods.count;
    Builder builder = {view, statements, memory_zeroed(method_count, sizeof(uint32_t)), NULL, {0}};
    for (size_t i = 0; i < method_count; i++) {
        builder.statement_of[i] = NO_STATEMENT;
    }
    add_totals(&builder);
    bool needs_events = statements->count && view->has_requests && add_uses(&builder);
    VEC_SORT(statements, by_total);
    VEC_FINISH(&builder.uses);
    free(builder.statement_of);
    return needs_events;
}

void statements_finish(Statements *statements) {
    VEC_EACH(Statement, statement, statements) {
        totals_finish(&statement->totals);
    }
    VEC_FINISH(statements);
}
