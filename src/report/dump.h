/* `prftrace dump`: every event in time order, as the CSV of Hitachi's `cprfed -CSV`. */
#ifndef REPORT_DUMP_H
#define REPORT_DUMP_H

#include "report/view.h"

typedef enum { NAME_SIGNATURE, NAME_METHOD, NAME_CLASS, NAME_PACKAGE } NameStyle;
/* Which part of an exception's name gives way when it is over 32 characters. */
typedef enum { CUT_FRONT, CUT_BACK, CUT_CENTER, CUT_NONE } CutStyle;

/* Both end with NULL. */
extern const char *const NAME_STYLES[];
extern const char *const CUT_STYLES[];

void dump_write(View *view, NameStyle name, CutStyle cut, FILE *stream);

#endif
