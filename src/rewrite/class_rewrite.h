/* One class and its plan become a new class. Only the code of methods with probes changes, and the class gets
 * its marker. */
#ifndef REWRITE_CLASS_REWRITE_H
#define REWRITE_CLASS_REWRITE_H

#include "resolve/class_plan.h"
#include "rewrite/gates.h"

/* One thread's working memory. A zeroed one is ready. */
typedef struct {
    Arena scratch, code_arena;
    Arena lasting; /* holds the outcomes' remarks */
    Buffer text;
    Buffer class_bytes; /* the latest class; empty if none of its methods could take a probe */
} ClassRewriter;

void class_rewriter_finish(ClassRewriter *rewriter);

/* The probes call `runtime_class`, and the rules' have the gates from `first_gate` on. Fails only if `bytes`
 * are not those that the plan was made for. */
bool class_rewrite(ClassRewriter *rewriter, Span bytes, const ClassPlan *plan, Span runtime_class,
                   Gate first_gate, ClassOutcome *outcome, Error *error);

#endif
