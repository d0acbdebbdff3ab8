/* Adds what samples tell to the methods' summaries: the muted calls, idle waiting, and the threads' states.
 */
#ifndef REPORT_SUMMARY_SAMPLES_H
#define REPORT_SUMMARY_SAMPLES_H

#include "report/summary.h"

/* Both arrays are by method. `row_of` has numbers below the count of methods, and a stack adds to a row's
 * total only once. */
void summary_samples_add(Summary *methods, const size_t *row_of, View *view);

#endif
