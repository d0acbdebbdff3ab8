/* What a run noticed and carried on from, for the program to report. */
#ifndef RESOLVE_FINDINGS_H
#define RESOLVE_FINDINGS_H

#include "base/arena.h"
#include "base/memory.h"

typedef enum {
    FINDING_UNMATCHED_RULE,
    FINDING_UNMATCHED_EXCLUSION,
    FINDING_OVERRULED,     /* a line that matches methods, but changes nothing */
    FINDING_UNTRACED,      /* a target that was left as it was */
    FINDING_HIDDEN_TARGET, /* an unreadable class where a rule points */
    FINDING_UNREADABLE,    /* any other entry that is not what its name says */
    FINDING_OVER_LIMIT,
    FINDING_CLASS_PATH,
    FINDING_MISSING_SUPERTYPE,
    FINDING_METHOD_REFERENCE,
    FINDING_TEMPLATE,
    FINDING_UNTESTED_VERSION,
    FINDING_TOO_LARGE_TO_COMPILE,
    FINDING_SIGNATURE_REMOVED,
    FINDING_MODULE_WITHOUT_RUNTIME,
    FINDING_KIND_COUNT,
} FindingKind;

typedef struct {
    Arena arena;
    VEC(const char *) of_kind[FINDING_KIND_COUNT];
} Findings;

void findings_add(Findings *findings, FindingKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void findings_finish(Findings *findings);

#endif
