/* uthash, with our policy for running out of memory. Include this, not <uthash.h>. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/memory.h"
#include "base/span.h"

#define HASH_FUNCTION(key, size, hash)                                                                       \
    ((hash) = (unsigned)span_table_hash((Span){(const uint8_t *)(key), (size)}))
#define uthash_fatal(message) memory_exhausted()
#include <uthash.h>

#endif
