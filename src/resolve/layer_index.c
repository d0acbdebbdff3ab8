#include "resolve/layer_index.h"

#include "base/text.h"

void layer_index_init(LayerIndex *index, LayerSet layers) {
    *index = (LayerIndex){.layers = layers};
    for (const LayerPoint *point = layer_points; point < layer_points + layer_point_count; point++) {
        for (Span rest = span_of(point->signatures); rest.size && layer_set_has(layers, point->layer);) {
            Span descriptor = span_take_until(&rest, ' ');
            Span name = span_slice(descriptor, 0, span_find(descriptor, '('));
            LayerSignature signature = {point, name, span_from(descriptor, name.size),
                                        !span_contains(name, "*")};
            ARENA_PUSH(&index->arena, &index->by_first_letter[name.data[0]], signature);
        }
    }
}

void layer_index_finish(LayerIndex *index) {
    arena_finish(&index->arena);
}

const LayerPoint *layer_index_next(const LayerIndex *index, PointPlace place, Span name, Span descriptor,
                                   const LayerPoint *previous) {
    if (name.size == 0 || name.data[0] >= COUNT_OF(index->by_first_letter)) {
        return NULL;
    }
    VEC_EACH(const LayerSignature, signature, &index->by_first_letter[name.data[0]]) {
        if (signature->point->place == place && (!previous || signature->point > previous) &&
            (signature->is_plain_name ? span_equal : text_matches)(name, signature->name) &&
            text_matches(descriptor, signature->descriptor)) {
            return signature->point;
        }
    }
    return NULL;
}
