/* `prftrace errors`: exceptions by class, where they began, and the traced method that stopped them. */
#ifndef REPORT_ERRORS_H
#define REPORT_ERRORS_H

#include "report/table.h"

/* `limit` 0 is all rows. */
void errors_write(View *view, size_t limit, Output output);

#endif
