/* uthash, with our policy for running out of memory. Include this, not <uthash.h>. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/memory.h"

#define uthash_fatal(message) memory_exhausted()
#include <uthash.h>

#endif
