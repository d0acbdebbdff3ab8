#include "trace/block.h"

#include "base/cursor.h"
#include "trace/format.h"

#include <libdeflate.h>
#include <unistd.h>

void block_read(int descriptor, uint64_t offset, size_t size, Buffer *bytes) {
    bytes->size = 0;
    ssize_t got = pread(descriptor, buffer_extend(bytes, size), size, (off_t)offset);
    bytes->size = got < 0 ? 0 : (size_t)got;
}

bool block_header_parse(Span bytes, BlockHeader *header) {
    Cursor cursor = cursor_over(bytes);
    header->check = cursor_le32(&cursor);
    header->kind = cursor_le16(&cursor);
    header->size = cursor_le16(&cursor) * (uint32_t)BLOCK_GRANULE;
    header->sequence = cursor_le64(&cursor);
    uint32_t state = cursor_le32(&cursor);
    header->closed = state != 0;
    header->is_kept = state > BLOCK_LAST_UNKEPT_STATE;
    header->checksum = cursor_le32(&cursor);
    header->used = cursor_le32(&cursor);
    header->events = cursor_le32(&cursor);
    header->end = cursor_le64(&cursor);
    header->lane = cursor_le32(&cursor);
    header->number = cursor_le32(&cursor);
    header->start = cursor_le64(&cursor);
    header->depth = cursor_le32(&cursor);
    header->listed = cursor_le32(&cursor);
    return !cursor.failed;
}

bool block_header_is_genuine(const BlockHeader *header, uint64_t offset, uint64_t salt) {
    uint64_t shape = (uint64_t)(header->size / BLOCK_GRANULE) << 48 | (uint64_t)header->kind << 32;
    return header->size && header->kind < BLOCK_KIND_LIMIT &&
           header->check == ((shape | offset) ^ salt) * 0x9e3779b97f4a7c15U >> 32;
}

bool block_records(Span bytes, const BlockHeader *header, Span *records) {
    size_t end = header->closed ? header->used : bytes.size;
    if (end < BLOCK_HEADER_SIZE || end > bytes.size) {
        return false;
    }
    *records = span_slice(bytes, BLOCK_HEADER_SIZE, end);
    return !header->closed ||
           libdeflate_crc32(0, bytes.data + BLOCK_CHECKED_FROM, end - BLOCK_CHECKED_FROM) == header->checksum;
}
