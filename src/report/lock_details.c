#include "report/lock_details.h"

#include "base/text.h"
#include "report/contention.h"
#include "report/units.h"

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

static json_t *list_sums(const Contentions *all, unsigned mask, const Contention *within) {
    json_t *list = json_array();
    Contentions sums = contentions_sum(all, mask, within);
    VEC_EACH(const Contention, sum, &sums) {
        json_t *item = json_object();
        row_set_contention(item, sum->delay);
        if (mask & BY_STACK) {
            row_set_known_text(item, "site", sum->site);
            json_object_set_new(item, "stack", list_frames(sum->stack));
            json_object_set_new(item, "holders", list_sums(all, BY_HOLDER | BY_HOLDER_SITE, sum));
            json_object_set_new(item, "waiters", list_sums(all, BY_WAITER, sum));
        } else if (mask & BY_BIN) {
            row_set_known_text(item, "bin", sum->bin);
        } else {
            row_set_known_text(item, "thread", mask & BY_WAITER ? sum->waiter : sum->holder);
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
    Contentions all = {0};
    contentions_collect(&all, lock);
    json_object_set_new(row, "creation_stack", list_frames(lock->creation_stack));
    json_object_set_new(row, "contentions", list_sums(&all, BY_STACK, NULL));
    if (strcmp(lock->kind, "map") == 0) {
        json_object_set_new(row, "bins", list_sums(&all, BY_BIN, NULL));
    }
    VEC_FINISH(&all);
}

typedef struct {
    FILE *stream;
    size_t limit;
} Writer;

static void write_line(const Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

static void write_line(const Writer *writer, const char *format, ...) {
    Buffer line = {0};
    Buffer printable = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    text_append_printable(&printable, buffer_span(&line));
    fprintf(writer->stream, "%s\n", buffer_string(&printable));
    buffer_finish(&line);
    buffer_finish(&printable);
}

static const char *text_of(const json_t *object, const char *key, const char *otherwise) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static Phrase count_of(const json_t *item) {
    return units_count((uint64_t)json_integer_value(json_object_get(item, "contention_count")));
}

static Phrase time_of(const json_t *item) {
    return units_duration((uint64_t)json_integer_value(json_object_get(item, "contention_ns")));
}

static void write_frames(const Writer *writer, const json_t *frames) {
    for (size_t i = 0; i < json_array_size(frames); i++) {
        write_line(writer, "    at %s", json_string_value(json_array_get(frames, i)));
    }
}

/* How many of a list to show. */
static size_t shown_of(const Writer *writer, const json_t *list) {
    return writer->limit && writer->limit < json_array_size(list) ? writer->limit : json_array_size(list);
}

static void write_rest(const Writer *writer, const json_t *list, const char *indent, const char *what) {
    size_t rest = json_array_size(list) - shown_of(writer, list);
    if (rest) {
        write_line(writer, "%s(%s more %s)", indent, units_count(rest).text, what);
    }
}

static void write_parts(const Writer *writer, const json_t *list, const char *label, const char *key,
                        const char *what) {
    for (size_t i = 0; i < shown_of(writer, list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *site = text_of(item, "site", NULL);
        write_line(writer, "    %s %s%s%s: %s, %s", label, text_of(item, key, "(not seen)"),
                   site ? " in " : "", site ? site : "", count_of(item).text, time_of(item).text);
    }
    write_rest(writer, list, "    ", what);
}

void lock_details_write(const json_t *row, size_t limit, FILE *stream) {
    const Writer *writer = &(Writer){stream, limit};
    fputc('\n', stream);
    write_line(writer, "%s  %s  %s", text_of(row, "lock", ""), text_of(row, "kind", ""),
               text_of(row, "class", ""));
    const char *created_at = text_of(row, "created_at", NULL);
    const json_t *creation = json_object_get(row, "creation_stack");
    if (created_at || json_array_size(creation)) {
        write_line(writer, "  Created%s%s", created_at ? " in " : "", created_at ? created_at : "");
        write_frames(writer, creation);
    }
    const json_t *bins = json_object_get(row, "bins");
    if (json_array_size(bins)) {
        write_line(writer, "  Bins");
        write_parts(writer, bins, "bin", "bin", "bins");
    }
    const json_t *contentions = json_object_get(row, "contentions");
    for (size_t i = 0; i < shown_of(writer, contentions); i++) {
        const json_t *item = json_array_get(contentions, i);
        write_line(writer, "  Contention %zu: CONTD-COUNT %s, CONTD-TIME %s", i + 1, count_of(item).text,
                   time_of(item).text);
        const json_t *stack = json_object_get(item, "stack");
        write_frames(writer, stack);
        if (json_array_size(stack) == 0) {
            write_line(writer, "    in %s (no stack taken)", text_of(item, "site", "(unknown)"));
        }
        write_parts(writer, json_object_get(item, "holders"), "held by", "thread", "holders");
        write_parts(writer, json_object_get(item, "waiters"), "delayed", "thread", "threads");
    }
    write_rest(writer, contentions, "  ", "stacks");
}
