/* Sums contentions by some of what they say. */
#ifndef REPORT_CONTENTION_H
#define REPORT_CONTENTION_H

#include "trace/locks.h"

typedef enum {
    BY_STACK = 1, /* with its site */
    BY_WAITER = 2,
    BY_HOLDER = 4,
    BY_HOLDER_SITE = 8,
    BY_BIN = 16,
} ContentionField;

typedef VEC(Contention) Contentions;

/* Appends a lock's contentions. What found no room to be told apart becomes one of "(other)". */
void contentions_collect(Contentions *all, const Lock *lock);

/* Merges those that agree in the fields of `mask`, which are all that remain. Most frequent first. With
 * `within`, takes only those of its stack. */
Contentions contentions_sum(const Contentions *all, unsigned mask, const Contention *within);

/* Larger counts first, and then longer times. */
int tally_compare(Tally a, Tally b);

#endif
