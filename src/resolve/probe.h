/* The names by which probes know the runtime, and how a rule's probe is described to it. */
#ifndef RESOLVE_PROBE_H
#define RESOLVE_PROBE_H

#include "cfg/rules.h"
#include "resolve/class_info.h"

/* The runtime's package, which carries its ABI version. Copies inside an output lie one level below it. */
#define PROBE_RUNTIME_PACKAGE "prfruntime/v1"
#define PROBE_RUNTIME_CLASS "/Prf"

/* A,ae00,ID,com/sample/A.run.(I)V for a selected method. */
void probe_describe(Buffer *out, const Rule *rule, Span owner, const MethodInfo *method);

bool probe_is_runtime_class(Span name);

#endif
