/* The instructions of a method that the plan has probes for: calls, monitors and returns. A probe's handler
 * stands right beside its instruction, so the method's own handlers and monitors cover it as they did that.
 */
#ifndef REWRITE_SITES_H
#define REWRITE_SITES_H

#include "rewrite/weaver.h"

typedef VEC(Site) Sites;

/* A quick look at the method's bytecode. If it says no, there is no site. */
bool sites_may_exist(const ClassPlan *class, const MethodInfo *method, Span bytecode, Arena *arena);
/* Fails if one of them cannot take its probes. Dead code and a call of super(...) are no sites. */
bool sites_find(Sites *sites, Code *code, const ClassPlan *class, const MethodInfo *method, Error *error);
/* Gives the number of probes. */
size_t sites_weave(Weaver *weaver, const Sites *sites);

#endif
