/* module-info.class (JVMS 4.7.25, 4.7.26). */
#ifndef CLASSFILE_MODULE_INFO_H
#define CLASSFILE_MODULE_INFO_H

#include "classfile/class_file.h"

/* Makes `package` one of the module's exported packages, unless it is one already. */
bool module_info_export(ClassFile *file, Span package, Error *error);

#endif
