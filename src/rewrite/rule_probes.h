/* The probe of a method that a rule selects: Prf.enter(description) ... Prf.exit(call, line). */
#ifndef REWRITE_RULE_PROBES_H
#define REWRITE_RULE_PROBES_H

#include "rewrite/weaver.h"

extern const BodyProbe RULE_BODY_PROBE;

/* It also ends a layer's probe. */
void rule_probe_exit(Weaver *weaver, Local result, uint16_t line);

#endif
