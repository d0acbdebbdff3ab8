/* Output that can be revised. libzip goes back to every entry's header, so writing through stdio would cost
 * several system calls an entry; here the recent bytes are still in memory. */
#ifndef ARCHIVE_SINK_H
#define ARCHIVE_SINK_H

#include "base/buffer.h"

typedef struct {
    int descriptor; /* -1 keeps everything in `recent` */
    uint64_t flushed;
    Buffer recent;
    int failure; /* the errno of the first failed write */
} Sink;

static inline uint64_t sink_size(const Sink *sink) {
    return sink->flushed + sink->recent.size;
}

/* `position` is at most the size. */
void sink_write(Sink *sink, uint64_t position, Span bytes);
void sink_flush(Sink *sink);

#endif
