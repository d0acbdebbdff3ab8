/* One line of userprf.cfg. Private to this module. */
#ifndef CFG_RULE_LINE_H
#define CFG_RULE_LINE_H

#include "cfg/rules.h"

/* Adds a rule or a problem to `set`, or nothing for a blank line. */
void rule_line_parse(RuleSet *set, Span text, unsigned number);

#endif
