/* Input that was instrumented before passes only if it was by the same plan: probes cannot be taken out, and
 * a mixture of two plans would be neither. */
#ifndef REWRITE_EARLIER_PROBES_H
#define REWRITE_EARLIER_PROBES_H

#include "resolve/plan.h"

/* Before rewriting: each class with a marker has the plan that it has now, and none has probes without one.
 */
bool earlier_probes_match_plan(const Input *input, const Plan *plan, bool embeds_runtime, Error *error);
/* After it: no archive that had probes needed more. In a folder, classes compiled since may get theirs. */
bool earlier_probes_were_complete(const Input *input, Error *error);

#endif
