#include "report/lock_text.h"

#include "base/text.h"
#include "report/contention.h"
#include "report/units.h"

static Span simple_name(Span class) {
    return span_after_last(class, '.');
}

static Span class_of_site(Span site) {
    Span method = span_take_until(&site, '(');
    return span_slice(method, 0, span_find_last(method, '.'));
}

/* Cart.add:42, for shop.Cart.add(int):42 and for shop.Cart.add(Cart.java:42) */
static void append_short_site(Buffer *out, const char *text) {
    Span site = span_of(text);
    Span rest = site;
    Span method = span_take_until(&rest, '(');
    buffer_append(out, span_from(method, class_of_site(site).size - simple_name(class_of_site(site)).size));
    Span line = span_from(rest, span_find_last(rest, ':'));
    buffer_append(out, span_take_until(&line, ')'));
}

json_t *lock_identity(const Lock *lock) {
    Buffer text = {0};
    Span class = span_of(lock->class_name);
    bool is_of_jdk = span_starts_with(class, "java.") && !span_ends_with(class, ".class");
    buffer_append(&text, is_of_jdk ? simple_name(class) : class);
    /* The lock of a JDK queue or executor is known better by the code that uses that. */
    bool is_part = span_starts_with(span_of(lock->created_at), "java.");
    if (is_part) {
        buffer_printf(&text, " of %.*s", SPAN_ARG(simple_name(class_of_site(span_of(lock->created_at)))));
    }
    if (*lock->created_at && !is_part) {
        buffer_text(&text, ", created in ");
        append_short_site(&text, lock->created_at);
    } else if (*lock->first_used_at && !(is_part && lock->is_pool)) {
        buffer_text(&text, ", used in ");
        append_short_site(&text, lock->first_used_at);
    }
    json_t *identity = json_string(buffer_string(&text));
    buffer_finish(&text);
    return identity;
}

void lock_text_write_legend(FILE *stream) {
    fputs("\nLEGEND\n"
          "  AQS    A lock, semaphore or latch of java.util.concurrent. STAMP is a StampedLock, LOCK another "
          "Lock.\n"
          "  MON    An object's monitor.\n"
          "  CHM    All bins of a ConcurrentHashMap.\n"
          "  @*     The sum of the further locks of one class and site.\n"
          "  CONTD  Attempts that found the lock held, or took over 1 us while another thread held it.\n"
          "  HOLD   From taking the lock to giving it up, less any wait inside. A reentry is no new hold.\n"
          "  WAIT   In Object.wait, or on a condition or latch. It is never contention.\n",
          stream);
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

static Tally delay_of(const json_t *item) {
    return (Tally){(uint64_t)json_integer_value(json_object_get(item, "contention_count")),
                   (uint64_t)json_integer_value(json_object_get(item, "contention_ns"))};
}

static void write_frames(const Writer *writer, const json_t *frames) {
    for (size_t i = 0; i < json_array_size(frames); i++) {
        write_line(writer, "    at %s", json_string_value(json_array_get(frames, i)));
    }
}

/* How many of a list to show. */
static size_t shown_of(const Writer *writer, const json_t *list) {
    return count_within(writer->limit, json_array_size(list));
}

/* As in "a (3, 2 ms), b (1, 1 ms) and 5 more". */
static void write_names(const Writer *writer, const char *label, const json_t *list, const char *key) {
    Buffer names = {0};
    size_t shown = shown_of(writer, list);
    for (size_t i = 0; i < shown; i++) {
        const json_t *item = json_array_get(list, i);
        buffer_printf(&names, "%s%s", i ? ", " : "", text_of(item, key, "(not seen)"));
        if (json_array_size(list) > 1) {
            buffer_printf(&names, " (%s, %s)", units_count(delay_of(item).count).text,
                          units_duration(delay_of(item).time).text);
        }
    }
    if (shown < json_array_size(list)) {
        buffer_printf(&names, " and %s more", units_count(json_array_size(list) - shown).text);
    }
    write_line(writer, "%s %s", label, buffer_string(&names));
    buffer_finish(&names);
}

typedef struct {
    const char *site;
    Tally delay;
    json_t *holders;
} HoldingSite;

static int by_delay(const void *left, const void *right) {
    const HoldingSite *a = left;
    const HoldingSite *b = right;
    int order = tally_compare(a->delay, b->delay);
    return order ? order : strcmp(a->site, b->site);
}

static void write_holders(const Writer *writer, const json_t *holders) {
    VEC(HoldingSite) sites = {0};
    for (size_t i = 0; i < json_array_size(holders); i++) {
        json_t *holder = json_array_get(holders, i);
        size_t at = 0;
        while (at < sites.count && strcmp(sites.items[at].site, text_of(holder, "site", "")) != 0) {
            at++;
        }
        if (at == sites.count) {
            VEC_PUSH(&sites, (HoldingSite){.site = text_of(holder, "site", ""), .holders = json_array()});
        }
        tally_add(&sites.items[at].delay, delay_of(holder));
        json_array_append(sites.items[at].holders, holder);
    }
    VEC_SORT(&sites, by_delay);
    size_t shown = count_within(writer->limit, sites.count);
    for (size_t i = 0; i < sites.count; i++) {
        const HoldingSite *each = &sites.items[i];
        if (i < shown) {
            write_line(writer, "    held in %s (%s, %s)", *each->site ? each->site : "an unknown place",
                       units_count(each->delay.count).text, units_duration(each->delay.time).text);
            write_names(writer, "      by", each->holders, "thread");
        }
        json_decref(each->holders);
    }
    if (shown < sites.count) {
        write_line(writer, "    held in %s more", units_count(sites.count - shown).text);
    }
    VEC_FINISH(&sites);
}

void lock_text_write_details(const json_t *row, size_t limit, FILE *stream) {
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
    const char *first_used_at = text_of(row, "first_used_at", NULL);
    if (first_used_at && (!created_at || span_starts_with(span_of(created_at), "java."))) {
        write_line(writer, "  First used in %s", first_used_at);
    }
    const json_t *bins = json_object_get(row, "bins");
    if (json_array_size(bins)) {
        write_names(writer, "  Contended bins:", bins, "bin");
    }
    const json_t *contentions = json_object_get(row, "contentions");
    for (size_t i = 0; i < shown_of(writer, contentions); i++) {
        const json_t *item = json_array_get(contentions, i);
        write_line(writer, "  Contention %zu: CONTD-COUNT %s, CONTD-TIME %s", i + 1,
                   units_count(delay_of(item).count).text, units_duration(delay_of(item).time).text);
        const json_t *stack = json_object_get(item, "stack");
        write_frames(writer, stack);
        if (json_array_size(stack) == 0) {
            write_line(writer, "    at %s, with no stack taken", text_of(item, "site", "(unknown)"));
        }
        write_names(writer, "    blocked", json_object_get(item, "waiters"), "thread");
        write_holders(writer, json_object_get(item, "holders"));
    }
    size_t rest = json_array_size(contentions) - shown_of(writer, contentions);
    if (rest) {
        write_line(writer, "  (%s more; --limit 0 shows all)", units_count(rest).text);
    }
}
