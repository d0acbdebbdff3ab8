/* Puts the input's path words where the probes that mask paths will find them. */
#ifndef REWRITE_WORD_LISTS_H
#define REWRITE_WORD_LISTS_H

#include "resolve/plan.h"
#include "rewrite/placement.h"

/* It adds entries, so pointers to the input's entries do not survive it. */
void word_lists_install(const Input *input, const Plan *plan, const Placement *placement, Codec *codec);

#endif
