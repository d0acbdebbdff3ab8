/* The probes of the layers' points, in an implementation's body or at the place that calls one. */
#ifndef REWRITE_LAYER_PROBES_H
#define REWRITE_LAYER_PROBES_H

#include "rewrite/weaver.h"

extern const BodyProbe LAYER_BODY_PROBE;

const SiteProbe *layer_site_probe(const LayerProbe *plan);

#endif
