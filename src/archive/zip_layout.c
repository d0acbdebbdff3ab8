#include "archive/zip_layout.h"

enum {
    LOCAL_SIGNATURE = 0x04034b50,
    RECORD_SIGNATURE = 0x02014b50,
    END_SIGNATURE = 0x06054b50,
    END64_SIGNATURE = 0x06064b50,
    LOCATOR_SIGNATURE = 0x07064b50,
    END_SIZE = 22,
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    EXTRA_ZIP64 = 1,
};

static bool has_signature(Span file, uint64_t position, uint32_t signature) {
    Cursor cursor = cursor_at(file, position);
    return cursor_le32(&cursor) == signature;
}

/* The position of the Zip64 end record that belongs to the end record at `end`, or `end` if it has none. */
static uint64_t find_end64(Span file, uint64_t end) {
    if (end < LOCATOR_SIZE + END64_SIZE || !has_signature(file, end - LOCATOR_SIZE, LOCATOR_SIGNATURE)) {
        return end;
    }
    Cursor locator = cursor_at(file, end - LOCATOR_SIZE + 8);
    uint64_t stated = cursor_le64(&locator);
    uint64_t adjacent = end - LOCATOR_SIZE - END64_SIZE;
    if (has_signature(file, adjacent, END64_SIGNATURE)) {
        return adjacent;
    }
    return stated < adjacent && has_signature(file, stated, END64_SIGNATURE) ? stated : end;
}

static bool read_end(ZipLayout *layout, Span file, uint64_t end) {
    Cursor cursor = cursor_at(file, end + 12);
    uint64_t size = cursor_le32(&cursor);
    uint64_t offset = cursor_le32(&cursor);
    cursor_take(&cursor, cursor_le16(&cursor));
    uint64_t directory_end = find_end64(file, end);
    if (directory_end != end) {
        Cursor wide = cursor_at(file, directory_end + 40);
        size = cursor_le64(&wide);
        offset = cursor_le64(&wide);
    }
    if (cursor.failed || size > directory_end || offset > directory_end - size) {
        return false;
    }
    layout->origin = (size_t)(directory_end - size - offset);
    layout->content = span_slice(file, layout->origin, cursor.position);
    layout->directory = span_slice(file, (size_t)(directory_end - size), (size_t)directory_end);
    return size == 0 || has_signature(layout->directory, 0, RECORD_SIGNATURE);
}

/* In a truncated archive, the last end record may be that of a stored archive inside it. */
static bool is_inner_archive(const ZipLayout *layout, Span file) {
    return layout->origin > 0 && has_signature(file, 0, LOCAL_SIGNATURE);
}

bool zip_layout_find(ZipLayout *layout, Span file, Error *error) {
    for (size_t distance = END_SIZE; distance <= file.size && distance <= END_SIZE + UINT16_MAX; distance++) {
        size_t end = file.size - distance;
        if (has_signature(file, end, END_SIGNATURE) && read_end(layout, file, end) &&
            !is_inner_archive(layout, file)) {
            return true;
        }
    }
    if (has_signature(file, 0, LOCAL_SIGNATURE)) {
        return ERROR_SET(error, "the archive is truncated or damaged: its central directory is missing");
    }
    return ERROR_SET(error, file.size ? "not a JAR, WAR, EAR or class file" : "the file is empty");
}

static uint64_t wide_offset(Span extra, size_t wide_sizes) {
    for (Cursor cursor = cursor_over(extra); cursor_remaining(&cursor);) {
        uint16_t id = cursor_le16(&cursor);
        Cursor field = cursor_at(cursor_take(&cursor, cursor_le16(&cursor)), wide_sizes * 8);
        if (id == EXTRA_ZIP64) {
            return cursor_le64(&field);
        }
    }
    return UINT32_MAX;
}

ZipRecord zip_layout_take_record(Cursor *directory) {
    size_t start = directory->position;
    ZipRecord record = {0};
    bool is_record = cursor_le32(directory) == RECORD_SIGNATURE;
    cursor_take(directory, 4);
    record.flags = cursor_le16(directory);
    record.method = cursor_le16(directory);
    cursor_take(directory, ZIP_TIME_SIZE);
    record.crc = cursor_le32(directory);
    size_t wide_sizes = cursor_le32(directory) == UINT32_MAX;
    wide_sizes += cursor_le32(directory) == UINT32_MAX;
    size_t name_size = cursor_le16(directory);
    size_t extra_size = cursor_le16(directory);
    size_t comment_size = cursor_le16(directory);
    cursor_take(directory, 8);
    record.header_offset = cursor_le32(directory);
    record.name = cursor_take(directory, name_size);
    Span extra = cursor_take(directory, extra_size);
    cursor_take(directory, comment_size);
    if (record.header_offset == UINT32_MAX) {
        record.header_offset = wide_offset(extra, wide_sizes);
    }
    record.bytes = span_slice(directory->bytes, start, directory->position);
    directory->failed |= !is_record;
    return record;
}

Cursor zip_layout_data(const ZipLayout *layout, const ZipRecord *record) {
    Cursor cursor = cursor_at(layout->content, record->header_offset);
    bool is_header = cursor_le32(&cursor) == LOCAL_SIGNATURE;
    cursor_take(&cursor, 22);
    size_t name_size = cursor_le16(&cursor);
    cursor_take(&cursor, name_size + cursor_le16(&cursor));
    cursor.failed |= !is_header;
    return cursor;
}
