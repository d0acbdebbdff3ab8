/* Writes what a layer's probe tells the runtime about a point. PointField.java defines the form. */
#ifndef RESOLVE_LAYER_DESCRIPTION_H
#define RESOLVE_LAYER_DESCRIPTION_H

#include "base/buffer.h"
#include "classfile/pool.h"
#include "resolve/layer_table.h"

typedef struct {
    const LayerPoint *point;
    MemberRef method;   /* with the owner that the views are to show */
    Span receiver_type; /* the internal name of a type that the runtime must check, or empty */
    int argument;       /* the position of the first parameter that the probe passes, or negative */
} PointMatch;

/* Appends one point's fields. Those of further points at the same site may follow, and then the site. */
void layer_description_append(Buffer *out, const PointMatch *match);

#endif
