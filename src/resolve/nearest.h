/* The closest of many names to a misspelt one. */
#ifndef RESOLVE_NEAREST_H
#define RESOLVE_NEAREST_H

#include "base/span.h"

typedef struct {
    Span wanted;
    Span best; /* empty while nothing was close enough */
    size_t distance;
} Nearest;

Nearest nearest_to(Span wanted);
/* True if `candidate` is the new best. */
bool nearest_offer(Nearest *nearest, Span candidate);

#endif
