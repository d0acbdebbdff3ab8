/* The rows of the chosen layers, by the signatures that they name. Safe to search from several threads. */
#ifndef RESOLVE_LAYER_INDEX_H
#define RESOLVE_LAYER_INDEX_H

#include "base/arena.h"
#include "resolve/layer_table.h"

typedef struct {
    const LayerPoint *point;
    Span name, descriptor; /* patterns */
    bool is_plain_name;    /* without a *, so that comparing sizes turns most names away */
} LayerSignature;

typedef struct {
    LayerSet layers;
    Arena arena;
    VEC(LayerSignature) by_first_letter[128];
} LayerIndex;

void layer_index_init(LayerIndex *index, LayerSet layers);
void layer_index_finish(LayerIndex *index);

/* The first row after `previous` (which may be NULL) that names such a method, whatever its class; or NULL.
 */
const LayerPoint *layer_index_next(const LayerIndex *index, PointPlace place, Span name, Span descriptor,
                                   const LayerPoint *previous);

#endif
