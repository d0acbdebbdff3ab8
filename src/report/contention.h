/* Sums contentions by some of what they say. */
#ifndef REPORT_CONTENTION_H
#define REPORT_CONTENTION_H

#include "trace/locks.h"

typedef enum {
    BY_SITE = 1,
    BY_STACK = 2,
    BY_WAITER = 4, /* goes with none of the following */
    BY_HOLDER = 8,
    BY_HOLDER_SITE = 16,
    BY_BIN = 32,
} ContentionField;

/* Merges a lock's contentions that agree in the fields of `mask`, which are all that remain. Most frequent
 * first. With `within`, takes only those of its site and stack. What found no room to be told apart becomes
 * one of "(other)". */
Contentions contentions_sum(const Lock *lock, unsigned mask, const Contention *within);

/* Larger counts first, and then longer times. */
int tally_compare(Tally a, Tally b);

#endif
