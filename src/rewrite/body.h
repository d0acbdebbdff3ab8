/* A probe around a method's whole body: at its entry and at all its exits. */
#ifndef REWRITE_BODY_H
#define REWRITE_BODY_H

#include "rewrite/weaver.h"

/* It goes around the probes that the code has already, whose offsets must have been assigned. */
bool body_weave(Weaver *weaver, const BodyProbe *probe, Error *error);

#endif
