/* From the JVM's internal names and descriptors (JVMS 4.2, 4.3) to the way a rule writes them. The text
 * stays in the encoding it came in. */
#ifndef BASE_JAVA_NAME_H
#define BASE_JAVA_NAME_H

#include "base/buffer.h"

/* "com/sample" of "com/sample/A$B"; empty in the unnamed package. */
Span java_name_package(Span internal_name);
/* "A$B" of "com/sample/A$B". */
Span java_name_simple(Span internal_name);

/* The descriptor letter of a primitive type's keyword, or 0. */
char java_name_primitive_letter(Span keyword);

/* com.sample.A$B */
void java_name_append_class(Buffer *out, Span internal_name);
/* com.sample.A$B.run(java.lang.String[],int) */
void java_name_append_method(Buffer *out, Span owner, Span name, Span descriptor);

#endif
