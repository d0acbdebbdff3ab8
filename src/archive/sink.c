#include "archive/sink.h"

#include <errno.h>
#include <unistd.h>

enum { FLUSH_SIZE = 256 << 10 };

static void write_through(Sink *sink, uint64_t position, Span bytes) {
    while (bytes.size && !sink->failure) {
        ssize_t written = pwrite(sink->descriptor, bytes.data, bytes.size, (off_t)position);
        if (written < 0) {
            sink->failure = errno;
        } else {
            position += (uint64_t)written;
            bytes = span_from(bytes, (size_t)written);
        }
    }
}

void sink_flush(Sink *sink) {
    if (sink->descriptor >= 0) {
        write_through(sink, sink->flushed, buffer_span(&sink->recent));
        sink->flushed += sink->recent.size;
        sink->recent.size = 0;
    }
}

void sink_write(Sink *sink, uint64_t position, Span bytes) {
    if (position < sink->flushed) {
        size_t old = sink->flushed - position < bytes.size ? (size_t)(sink->flushed - position) : bytes.size;
        write_through(sink, position, span_slice(bytes, 0, old));
        position += old;
        bytes = span_from(bytes, old);
    }
    if (bytes.size == 0) {
        return;
    }
    size_t start = (size_t)(position - sink->flushed);
    if (start + bytes.size > sink->recent.size) {
        buffer_extend(&sink->recent, start + bytes.size - sink->recent.size);
    }
    memcpy(sink->recent.data + start, bytes.data, bytes.size);
    if (sink->recent.size >= FLUSH_SIZE) {
        sink_flush(sink);
    }
}
