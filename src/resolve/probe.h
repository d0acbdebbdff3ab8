/* How a probe is described to the runtime, and recognised in a method that has one. */
#ifndef RESOLVE_PROBE_H
#define RESOLVE_PROBE_H

#include "resolve/class_info.h"

/* The runtime's package, which carries its ABI version. Copies inside an output lie one level below it. */
#define PROBE_RUNTIME_PACKAGE "prfruntime/v1"
#define PROBE_RUNTIME_CLASS "/Prf"

/* A,ae00,ID,com/sample/A.run.(I)V for a selected method. */
void probe_describe(Buffer *out, Span owner, const MethodInfo *method);

/* The description that `code` begins by passing to a runtime, or an empty span. */
Span probe_find(const Pool *pool, Span code, Span *runtime_package);

typedef struct {
    Span class_name;
    const char *built_ins; /* which kinds of built-in probe the plan has, as one word */
} ProbeRuntime;

/* Built-in probes are hard to recognise, so a class with some says so in a constant that nothing refers to.
 */
void probe_mark_built_ins(Pool *pool, const ProbeRuntime *runtime);
/* The word in that constant, or an empty span. */
Span probe_find_built_ins(const Pool *pool, Span *runtime_package);

bool probe_is_runtime_class(Span name);

#endif
