/* `prftrace html`: one page that needs no other file and no network. */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "report/view.h"

/* `filters` tells the reader how the view was narrowed, or is empty. */
void page_write(View *view, const char *filters, FILE *stream);

#endif
