/* The names by which probes know the runtime, and how a rule's probe is described to it. */
#ifndef RESOLVE_PROBE_H
#define RESOLVE_PROBE_H

#include "cfg/rules.h"
#include "resolve/class_info.h"

/* The package of the standalone runtime, which carries the ABI version. */
#define PROBE_RUNTIME_PACKAGE "prfruntime/v1"
#define PROBE_STANDALONE_CLASS PROBE_RUNTIME_PACKAGE "/Prf"
/* What the names of a copy's classes begin with, in whatever package they lie. */
#define PROBE_COPY_NAME "prfruntime$$"
/* What the name of a copy of Prf ends in. */
#define PROBE_COPY_SUFFIX "$1"

/* A,ae00,ID,com/sample/A.run.(I)V for a selected method. Under a wide rule, the level is in lower case. */
void probe_describe(Buffer *out, const Rule *rule, Span owner, const MethodInfo *method);

typedef struct {
    uint16_t first, last;
} LineRange;

/* Appends .12.15, unless the range is empty. A stack sample can tell overloads apart only by their lines. */
void probe_describe_lines(Buffer *out, LineRange lines);

bool probe_is_runtime_class(Span name);
/* Whether it is a well-formed name for the class that probes call in a copy, and so stays inside a folder. */
bool probe_is_copy_of_runtime(Span name);
/* The same for a holder of gates. */
bool probe_is_gate_holder(Span name);

#endif
