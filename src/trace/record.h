/* Decodes the records of an event block. This is the inner loop of every view. */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include "base/cursor.h"
#include "trace/format.h"

typedef struct {
    unsigned kind; /* a RecordKind, or one that a later runtime added */
    uint32_t small;
    uint64_t time; /* the runtime's clock; for a record without a time, that of the last one with */
    uint64_t first, second;
    Span body; /* of a long record: what follows `first` */
} Record;

static inline bool record_take_long(Cursor *cursor, uint16_t head, Record *record) {
    uint16_t size = cursor_le16(cursor);
    record->kind = head >> 2;
    record->small = cursor_le32(cursor);
    record->first = cursor_le64(cursor);
    record->body = cursor_take(cursor, size < 16 ? UINT64_MAX : size - 16U);
    Cursor body = cursor_over(record->body);
    record->second = record->body.size >= 8 ? cursor_le64(&body) : 0;
    bool timed = record->kind == RECORD_ENTER || record->kind == RECORD_EXIT || record->kind == RECORD_FAIL ||
                 record->kind == RECORD_CALLEES || record->kind == RECORD_ASIDE;
    record->time = timed && !cursor->failed ? record->first : record->time;
    return !cursor->failed;
}

/* Replaces `record` by the next. At the end it gives false, with `small` the count in the end mark; the
 * cursor has then failed if the last record was cut short. */
static inline bool record_next(Cursor *cursor, Record *record) {
    uint16_t head = cursor_remaining(cursor) ? cursor_le16(cursor) : 0;
    if ((head & 3) == 0) {
        record->small = head >> 2;
        return false;
    }
    if ((head & 3) == 3) {
        return record_take_long(cursor, head, record);
    }
    uint64_t bits = (uint64_t)cursor_le32(cursor) << 14 | head >> 2;
    if (cursor->failed) {
        return false;
    }
    unsigned width = (head & 3) == RECORD_ENTER ? 20 : 16;
    record->kind = head & 3;
    record->small = (uint32_t)(bits & ((1U << width) - 1));
    record->time += bits >> width;
    return true;
}

#endif
