#include "cfg/walltime.h"

#include "base/file.h"
#include "base/text.h"

enum { SIZE_LIMIT = 16 << 20, BYTE_ORDER_MARK = 0xfeff };

/* Lines pasted from a web page hold no-break spaces. */
static bool is_blank(int32_t code) {
    return code == ' ' || code == '\t' || code == 0xa0 || code == 0x3000 || code == BYTE_ORDER_MARK;
}

static Span take_field(Span *rest) {
    Span after = *rest;
    while (after.size && is_blank(text_take_character(&after))) {
        *rest = after;
    }
    Span field = *rest;
    for (after = *rest; after.size && !is_blank(text_take_character(&after));) {
        *rest = after;
    }
    return span_slice(field, 0, field.size - rest->size);
}

static Span take_line(Span *rest) {
    size_t end = 0;
    while (end < rest->size && rest->data[end] != '\n' && rest->data[end] != '\r') {
        end++;
    }
    Span line = span_slice(*rest, 0, end);
    *rest = span_from(*rest, end);
    *rest = span_from(*rest, span_starts_with(*rest, "\r\n") ? 2 : rest->size > 0);
    return line;
}

static bool is_utf8(Span text) {
    while (text.size) {
        if (text_take_character(&text) <= 0) {
            return false;
        }
    }
    return true;
}

static bool parse_line(WallTime *list, Span line, unsigned number, Error *error) {
    WallTimeEntry entry = {.line = number};
    Span rest = span_slice(line, 0, span_find(line, '#'));
    if (!is_utf8(rest)) {
        return ERROR_SET(error, "%s:%u: this is not UTF-8 text; save the file as UTF-8", list->path, number);
    }
    entry.class_name = take_field(&rest);
    entry.method = take_field(&rest);
    entry.descriptor = take_field(&rest);
    if (entry.class_name.size == 0) {
        return true;
    }
    bool is_descriptor = span_starts_with(entry.descriptor, "(") || span_starts_with(entry.descriptor, "*");
    if (!is_descriptor || take_field(&rest).size) {
        return ERROR_SET(error,
                         "%s:%u: expected a class, a method and a descriptor, such as "
                         "'com.sample.Files read* *', but found '%.*s'",
                         list->path, number, SPAN_ARG(line));
    }
    VEC_PUSH(&list->entries, entry);
    return true;
}

bool wall_time_read(WallTime *list, const char *path, Error *error) {
    *list = (WallTime){.path = path};
    if (!file_read(path, SIZE_LIMIT, &list->text, error)) {
        return false;
    }
    Span rest = buffer_span(&list->text);
    for (unsigned number = 1; rest.size; number++) {
        if (!parse_line(list, take_line(&rest), number, error)) {
            return false;
        }
    }
    return true;
}

void wall_time_finish(WallTime *list) {
    buffer_finish(&list->text);
    VEC_FINISH(&list->entries);
}

bool wall_time_entry_matches(const WallTimeEntry *entry, const char *class_name, const char *method,
                             const char *descriptor) {
    return text_matches(span_of(class_name), entry->class_name) &&
           text_matches(span_of(method), entry->method) &&
           text_matches(span_of(descriptor), entry->descriptor);
}
