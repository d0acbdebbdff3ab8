#include "report/lock_details.h"

#include "report/contention.h"

void row_set_contention(json_t *row, Tally delay) {
    row_set_number(row, "contention_count", delay.count);
    row_set_number(row, "contention_ns", delay.time);
}

void row_set_known_text(json_t *row, const char *key, const char *text) {
    row_set_text(row, key, *text ? text : NULL);
}

static json_t *list_frames(const char *stack) {
    json_t *frames = json_array();
    for (Span rest = span_of(stack); rest.size;) {
        Span frame = span_take_until(&rest, '\n');
        json_array_append_new(frames, json_stringn((const char *)frame.data, frame.size));
    }
    return frames;
}

static json_t *list_sums(const Lock *lock, unsigned mask, const Contention *within) {
    json_t *list = json_array();
    Contentions sums = contentions_sum(lock, mask, within);
    VEC_EACH(const Contention, sum, &sums) {
        json_t *item = json_object();
        row_set_contention(item, sum->delay);
        if (mask & BY_STACK) {
            row_set_known_text(item, "site", sum->site);
            json_object_set_new(item, "stack", list_frames(sum->stack));
            json_object_set_new(item, "holders", list_sums(lock, BY_HOLDER | BY_HOLDER_SITE, sum));
            json_object_set_new(item, "waiters", list_sums(lock, BY_WAITER, sum));
        } else if (mask & BY_BIN) {
            row_set_known_text(item, "bin", sum->bin);
        } else {
            row_set_known_text(item, "thread", sum->thread);
        }
        if (mask & BY_HOLDER_SITE) {
            row_set_known_text(item, "site", sum->holder_site);
        }
        json_array_append_new(list, item);
    }
    VEC_FINISH(&sums);
    return list;
}

void lock_details_set(json_t *row, const Lock *lock) {
    json_object_set_new(row, "creation_stack", list_frames(lock->creation_stack));
    json_object_set_new(row, "contentions", list_sums(lock, BY_SITE | BY_STACK, NULL));
    if (strcmp(lock->kind, "map") == 0) {
        json_object_set_new(row, "bins", list_sums(lock, BY_BIN, NULL));
    }
}
