#include "report/locks.h"

#include "base/text.h"
#include "report/contention.h"
#include "report/lock_details.h"
#include "report/lock_text.h"
#include "report/units.h"

#include <inttypes.h>

enum { LOCKS_IN_DETAIL = 5, ITEMS_IN_DETAIL = 3 };

static const Column LOCK_COLUMNS[] = {
    {"lock", "LOCK", CELL_TEXT, 0},
    {"kind", "KIND", CELL_TEXT, 0},
    {"contention_count", "CONTD-COUNT", CELL_COUNT, 0},
    {"contention_ns", "CONTD-TIME", CELL_TIME, 0},
    {"hold_count", "HOLD-COUNT", CELL_COUNT, 0},
    {"hold_ns", "HOLD-TIME", CELL_TIME, 0},
    {"wait_count", "WAIT-COUNT", CELL_COUNT, COLUMN_OPTIONAL},
    {"wait_ns", "WAIT-TIME", CELL_TIME, COLUMN_OPTIONAL},
    {"acquisitions", NULL, CELL_COUNT, 0},
    {"open_holds", NULL, CELL_COUNT, 0},
    {"failed", "FAILED", CELL_COUNT, COLUMN_OPTIONAL},
    {"interrupted", "INTERRUPTED", CELL_COUNT, COLUMN_OPTIONAL},
    {"unmeasured", "UNMEASURED", CELL_COUNT, COLUMN_OPTIONAL},
    {"stall_count", NULL, CELL_COUNT, 0},
    {"stall_ns", "STALLED", CELL_TIME, COLUMN_OPTIONAL},
    {"class", NULL, CELL_TEXT, 0},
    {"created_at", NULL, CELL_TEXT, 0},
    {"first_used_at", NULL, CELL_TEXT, 0},
    {"pid", NULL, CELL_COUNT, 0},
    {"identity", "CLASS", CELL_TEXT, COLUMN_OPTIONAL},
};

static const Column SITE_COLUMNS[] = {
    {"lock", "LOCK", CELL_TEXT, 0},
    {"kind", "KIND", CELL_TEXT, 0},
    {"contention_count", "CONTD-COUNT", CELL_COUNT, 0},
    {"contention_ns", "CONTD-TIME", CELL_TIME, 0},
    {"site", "BLOCKED IN", CELL_TEXT, 0},
    {"holder_site", "HELD IN", CELL_TEXT, 0},
};

static const Column THREAD_COLUMNS[] = {
    {"contention_count", "CONTD-COUNT", CELL_COUNT, 0},
    {"contention_ns", "CONTD-TIME", CELL_TIME, 0},
    {"lock", "MOSTLY ON", CELL_TEXT, 0},
    {"thread", "THREAD", CELL_TEXT, 0},
};

/* A row of any grouping. */
typedef struct {
    const Lock *lock; /* of several, the one with the most contention time */
    uint64_t lock_time;
    const char *group, *part; /* rows that agree in these are merged; `group` is NULL if none are */
    Contention detail;
    LockTotals totals;
    Tally rank;
} Row;

typedef VEC(Row) Rows;

static bool matches(const Lock *lock, const char *pattern) {
    Span class = span_of(lock->class_name);
    const Span names[] = {span_of(lock->name), class, span_after_last(class, '.'), span_of(lock->created_at),
                          span_of(lock->first_used_at)};
    bool found = !pattern;
    for (size_t i = 0; !found && i < COUNT_OF(names); i++) {
        found = text_matches(names[i], span_of(pattern));
    }
    return found;
}

static bool was_used(const LockTotals *totals) {
    return totals->holds.count || totals->contention.count || totals->waits.count || totals->failed ||
           totals->interrupted;
}

static void add_contention_rows(Rows *rows, const Lock *lock, LockGrouping grouping) {
    unsigned mask = grouping == LOCKS_BY_SITE     ? BY_SITE | BY_HOLDER_SITE
                    : grouping == LOCKS_BY_WAITER ? BY_WAITER
                                                  : BY_HOLDER;
    Contentions sums = contentions_sum(lock, mask, NULL);
    VEC_EACH(const Contention, sum, &sums) {
        VEC_PUSH(rows, (Row){.lock = lock,
                             .lock_time = sum->delay.time,
                             .group = grouping == LOCKS_BY_SITE ? NULL : sum->thread,
                             .part = "",
                             .detail = *sum,
                             .totals.contention = sum->delay});
    }
    VEC_FINISH(&sums);
}

static int by_group(const void *left, const void *right) {
    const Row *a = left;
    const Row *b = right;
    int order = strcmp(a->group, b->group);
    return order ? order : strcmp(a->part, b->part);
}

static void merge_groups(Rows *rows) {
    VEC_SORT(rows, by_group);
    size_t kept = 0;
    VEC_EACH(const Row, row, rows) {
        Row *last = kept ? &rows->items[kept - 1] : NULL;
        if (!last || by_group(last, row) != 0) {
            rows->items[kept++] = *row;
            continue;
        }
        lock_totals_add(&last->totals, &row->totals);
        if (row->lock_time > last->lock_time) {
            last->lock = row->lock;
            last->lock_time = row->lock_time;
        }
    }
    rows->count = kept;
}

static int by_rank(const void *left, const void *right) {
    const Row *a = left;
    const Row *b = right;
    int order = tally_compare(a->rank, b->rank);
    order = order
                ? order
                : tally_compare((Tally){a->totals.stalls.time + a->totals.holds.time, a->totals.waits.time},
                                (Tally){b->totals.stalls.time + b->totals.holds.time, b->totals.waits.time});
    return order ? order : (a->lock->number > b->lock->number) - (a->lock->number < b->lock->number);
}

static Rows collect_rows(const Trace *trace, const LocksOptions *options) {
    Rows rows = {0};
    VEC_EACH(Lock *const, each, &trace->locks) {
        const Lock *lock = *each;
        if (!was_used(&lock->totals) || !matches(lock, options->pattern)) {
            continue;
        }
        if (options->grouping > LOCKS_BY_CLASS) {
            add_contention_rows(&rows, lock, options->grouping);
        } else {
            const char *group = options->grouping == LOCKS_BY_CLASS ? lock->class_name : NULL;
            VEC_PUSH(&rows, (Row){.lock = lock, .group = group, .part = lock->kind, .totals = lock->totals});
        }
    }
    if (rows.count && rows.items[0].group) {
        merge_groups(&rows);
    }
    VEC_EACH(Row, row, &rows) {
        const LockTotals *totals = &row->totals;
        const Tally ranks[] = {[LOCK_ORDER_COUNT] = totals->contention,
                               [LOCK_ORDER_TIME] = {totals->contention.time, totals->contention.count},
                               [LOCK_ORDER_HOLD] = {totals->holds.time, totals->holds.count},
                               [LOCK_ORDER_WAIT] = {totals->waits.time, totals->waits.count}};
        row->rank = ranks[options->order];
    }
    VEC_SORT(&rows, by_rank);
    return rows;
}

/* What was never measured must not read as 0. */
static void set_totals(json_t *object, const Lock *lock, const LockTotals *totals, Output output) {
    bool sees_holds = strcmp(lock->kind, "synchronizer") != 0;
    row_set_contention(object, totals->contention);
    if (totals->unmeasured && totals->contention.count == 0 &&
        (totals->unmeasured == totals->holds.count || output_is_for_people(output))) {
        bool is_partial = totals->unmeasured != totals->holds.count;
        const char *word = output.format != FORMAT_TEXT ? NULL : is_partial ? "none seen" : "not measured";
        row_set_text(object, "contention_count", word);
        row_set_text(object, "contention_ns", NULL);
    }
    row_set_if_known(object, "hold_count", sees_holds, totals->holds.count);
    row_set_if_known(object, "hold_ns",
                     sees_holds && (totals->ended || totals->holds.time || !totals->holds.count),
                     totals->holds.time);
    row_set_number(object, "wait_count", totals->waits.count);
    row_set_number(object, "wait_ns", totals->waits.time);
    row_set_if_known(object, "acquisitions", sees_holds, totals->holds.count + totals->reentries);
    row_set_number(object, "open_holds", time_less(totals->holds.count, totals->ended));
    row_set_number(object, "failed", totals->failed);
    row_set_number(object, "interrupted", totals->interrupted);
    row_set_number(object, "unmeasured", totals->unmeasured);
    row_set_number(object, "stall_count", totals->stalls.count);
    row_set_number(object, "stall_ns", totals->stalls.time);
}

static json_t *make_row(const View *view, const Row *row, LockGrouping grouping, Output output) {
    const Lock *lock = row->lock;
    json_t *object = json_object();
    json_object_set_new(object, "lock",
                        grouping == LOCKS_BY_CLASS ? json_string(lock->class_name)
                        : view->trace->runs.count > 1
                            ? json_sprintf("%s (pid %" PRIu64 ")", lock->name, lock->run->process_id)
                            : json_string(lock->name));
    row_set_text(object, "kind", lock->kind);
    if (grouping <= LOCKS_BY_CLASS) {
        set_totals(object, lock, &row->totals, output);
        row_set_text(object, "class", lock->class_name);
    } else {
        row_set_contention(object, row->totals.contention);
    }
    if (grouping == LOCKS_BY_LOCK) {
        row_set_known_text(object, "created_at", lock->created_at);
        row_set_known_text(object, "first_used_at", lock->first_used_at);
        row_set_number(object, "pid", lock->run->process_id);
        if (output_is_for_people(output)) {
            json_object_set_new(object, "identity", lock_identity(lock));
        }
    } else if (grouping == LOCKS_BY_SITE) {
        row_set_known_text(object, "site", row->detail.site);
        row_set_known_text(object, "holder_site", row->detail.holder_site);
    } else if (grouping != LOCKS_BY_CLASS) {
        row_set_text(object, "thread", *row->group ? row->group : "(not seen)");
    }
    return object;
}

static void count_blocked(void *context, const Thread *thread, Call *call) {
    (void)thread;
    *(uint64_t *)context += call->outcome == CALL_UNFINISHED && method_has(call->method, TRAIT_BLOCKED);
}

static void add_notes(View *view, const LocksOptions *options, const Rows *rows, size_t shown) {
    uint64_t blocked = 0;
    replay(view->trace, &(Scope){0},
           &(Consumer){.leave = count_blocked, .context = &blocked, .last_blocks_only = true});
    if (blocked) {
        view_warn(view,
                  "%s thread%s still blocked on a lock, which the totals lack; 'prftrace slow --unfinished' "
                  "shows where",
                  units_count(blocked).text, blocked == 1 ? " is" : "s are");
    }
    if (view->trace->locks.count == 0) {
        view_note(view, "no lock was recorded; was the program rewritten with --locks?");
    } else if (rows->count == 0) {
        view_note(view, "no lock %s",
                  options->pattern ? "of that name has anything to show" : "was contended");
    } else if (shown < rows->count) {
        view_note(view, "showing %s of %s rows; 'prftrace locks --limit 0' shows all",
                  units_count(shown).text, units_count(rows->count).text);
    }
    if (view_is_narrowed(view) || view->selected) {
        view_note(view, "locks are counted over the whole run and all threads");
    }
    for (size_t i = 0; i < shown; i++) {
        const LockTotals *totals = &rows->items[i].totals;
        if (totals->unmeasured) {
            view_note(view, "UNMEASURED counts the calls of synchronized methods from code without probes: "
                            "their holds are timed, but any contention is unknown");
        }
        if (totals->stalls.count) {
            view_note(view,
                      "STALLED is delays of 1 ms or more with no holder in sight: code without probes had "
                      "the lock, or the thread was paused");
        }
        if (totals->holds.count > totals->ended) {
            view_note(view, "some holds were not seen to end and have no time: they go on, or code without "
                            "probes or another thread released them");
        }
    }
}

static void write_details(const View *view, const Rows *rows, size_t shown, size_t limit, Output output) {
    lock_text_write_legend(output.stream);
    size_t written = 0;
    for (const Row *row = rows->items; row < rows->items + shown && (!limit || written < LOCKS_IN_DETAIL);
         row++) {
        if (row->totals.contention.count || *row->lock->creation_stack) {
            json_t *object = make_row(view, row, LOCKS_BY_LOCK, output);
            lock_details_set(object, row->lock);
            lock_text_write_details(object, limit ? ITEMS_IN_DETAIL : 0, output.stream);
            json_decref(object);
            written++;
        }
    }
}

void locks_write(View *view, const LocksOptions *options, Output output) {
    LockGrouping grouping = options->grouping;
    Rows rows = collect_rows(view->trace, options);
    size_t shown = count_within(options->limit, rows.count);
    Table table;
    if (grouping <= LOCKS_BY_CLASS) {
        table_begin(&table, view, output, "locks", LOCK_COLUMNS,
                    COUNT_OF(LOCK_COLUMNS) - !output_is_for_people(output));
    } else if (grouping == LOCKS_BY_SITE) {
        table_begin(&table, view, output, "sites", SITE_COLUMNS, COUNT_OF(SITE_COLUMNS));
    } else {
        table_begin(&table, view, output, "threads", THREAD_COLUMNS, COUNT_OF(THREAD_COLUMNS));
    }
    for (size_t i = 0; i < shown; i++) {
        json_t *object = make_row(view, &rows.items[i], grouping, output);
        if (grouping == LOCKS_BY_LOCK && output.format == FORMAT_JSON) {
            lock_details_set(object, rows.items[i].lock);
        }
        table_add(&table, object);
    }
    if (output.format != FORMAT_PAGE || rows.count) {
        add_notes(view, options, &rows, shown);
    }
    table_end(&table);
    if (grouping == LOCKS_BY_LOCK && output.format == FORMAT_TEXT && shown) {
        write_details(view, &rows, shown, options->limit, output);
    }
    VEC_FINISH(&rows);
}
