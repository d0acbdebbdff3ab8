/* The function layers: which methods of the standard APIs are trace points, and what the runtime does there.
 * Only layer_table.c knows a layer by its name. CONTRIBUTING.md says how to add one. */
#ifndef RESOLVE_LAYER_TABLE_H
#define RESOLVE_LAYER_TABLE_H

#include "base/span.h"
#include "runtime_contract.h"

/* An index into layer_table. */
typedef unsigned Layer;
/* A bit for each Layer. */
typedef unsigned LayerSet;

enum { MOST_LAYERS = 31 };

typedef struct {
    const char *name;
    unsigned traits;     /* the TRAIT_ bits that all of its points have */
    LayerSet brings;     /* the layers that come with it */
    bool is_implied;     /* it only comes with others, and --layers does not take its name */
    bool only_jdk_types; /* a call on a type of the application's or a library's is no point */
} LayerRow;

typedef enum {
    IN_BODY, /* in the application's implementations of the method */
    AT_CALL, /* where the application calls it */
} PointPlace;

typedef struct {
    Layer layer;
    PointPlace place;
    /* Alternatives are separated by spaces. "ee/" stands for javax/ and jakarta/. */
    const char *types;
    const char *signatures; /* name and descriptor, with * for any text */
    uint16_t event_id;      /* 0 for a point that leaves no event */

    /* A row names these columns, and may leave out all but the level. */
    char level;
    uint16_t exit_id;  /* if it is not event_id + 1 */
    const char *label; /* what the views show in place of the method */
    const char
        *handler;    /* the name under which the runtime registers it; without one, a call is only timed */
    unsigned traits; /* TRAIT_ bits */
    Delegation delegation;   /* how a call that only passes on the open one is recognised */
    unsigned outer_traits;   /* for DELEGATION_BY_TRAITS */
    bool masks_paths;        /* the handler needs the path segments that the input spells */
    bool fits_unknown_types; /* where a supertype is missing, the runtime need not check the receiver */
} LayerPoint;

extern const LayerRow layer_table[];
extern const Layer layer_count;

/* The first row that fits wins. */
extern const LayerPoint layer_points[];
extern const size_t layer_point_count;

/* Reads "web,jdbc" or "all". On a failure, `unknown` is the name that is no layer. */
bool layer_set_parse(Span list, LayerSet *set, Span *unknown);
bool layer_set_masks_paths(LayerSet set);

static inline LayerSet layer_set_of_all(void) {
    return (1U << layer_count) - 1;
}

static inline bool layer_set_has(LayerSet set, Layer layer) {
    return set >> layer & 1;
}

#endif
