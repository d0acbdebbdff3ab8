/* UTF-8, the class file's modified UTF-8 (JVMS 4.4.7), and text that is safe to show. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buffer.h"

enum { TEXT_INVALID = -1 };

/* Takes one character from non-empty `rest`, in either encoding. A byte that begins none is taken alone
 * and gives TEXT_INVALID; so does half a surrogate pair. */
int32_t text_take_character(Span *rest);
size_t text_count_characters(Span text);

/* These read either encoding, and write U+FFFD for what is invalid. */
void text_append_utf8(Buffer *out, Span text);
void text_append_modified_utf8(Buffer *out, Span text);

/* Appends UTF-8 that cannot steer a terminal or break a line: control and direction characters become
 * \u001b, invalid bytes \xff. */
void text_append_printable(Buffer *out, Span text);

/* Whether all of `text` matches `pattern`, in which '*' stands for any run of characters. */
bool text_matches(Span text, Span pattern);

/* Equality that ignores the case of ASCII letters, in any locale. */
bool text_is_ignoring_case(Span text, const char *word);

#endif
