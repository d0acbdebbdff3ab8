/* `prftrace sql`: the statements by total time, and which of them are run in a loop. */
#ifndef REPORT_SQL_H
#define REPORT_SQL_H

#include "report/table.h"

/* A `limit` of 0 is none. */
void sql_write(View *view, size_t limit, Output output);

#endif
