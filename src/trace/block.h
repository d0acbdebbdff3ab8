/* Reading one block of a trace file. Files are read and not mapped, so that memory stays flat and a file that
 * shrinks is no crash. */
#ifndef TRACE_BLOCK_H
#define TRACE_BLOCK_H

#include "base/buffer.h"

typedef struct {
    uint32_t check;
    unsigned kind;
    uint32_t size;
    uint64_t sequence;
    bool closed, is_kept;
    uint32_t checksum;
    uint32_t used, events; /* once it is closed */
    uint64_t end;
    uint32_t lane, number;
    uint64_t start;
    uint32_t depth, listed;
} BlockHeader;

/* Replaces the buffer's content by up to `size` bytes of the file. */
void block_read(int descriptor, uint64_t offset, size_t size, Buffer *bytes);
bool block_header_parse(Span bytes, BlockHeader *header);
/* Whether this is really a header, and not what a reused block left at that offset. */
bool block_header_is_genuine(const BlockHeader *header, uint64_t offset, uint64_t salt);
/* The records of an event block. False if it is closed and fails its checksum. */
bool block_records(Span bytes, const BlockHeader *header, Span *records);

#endif
