/* Getters, setters and methods that return a constant. They cannot throw, and without a handler for that they
 * stay within the 35 bytes that HotSpot inlines at any call. */
#ifndef REWRITE_ACCESSOR_H
#define REWRITE_ACCESSOR_H

#include "classfile/code.h"

bool code_is_accessor(const Code *code, uint16_t method_access);

#endif
