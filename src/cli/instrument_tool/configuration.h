/* Finding and reading userprf.cfg, with the messages of Hitachi's manual. */
#ifndef CLI_INSTRUMENT_TOOL_CONFIGURATION_H
#define CLI_INSTRUMENT_TOOL_CONFIGURATION_H

#include "cfg/rules.h"

/* `path` and `jdk_home` may be NULL. False, with the reason printed, unless there is at least one valid rule;
 * or, if the file `is_optional`, no default file or one without rules and bad lines.
 */
bool configuration_load(RuleSet *rules, const char *path, const char *jdk_home, bool is_optional);

/* Prints [UPR]<date>text. An `essential` line is printed under --quiet too. */
void configuration_log(bool essential, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
