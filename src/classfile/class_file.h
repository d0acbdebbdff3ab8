/* The class file format (JVMS 4.1), down to attributes as bytes. A ClassFile borrows the bytes it was read
 * from, and lives in the arena it was read into. To change an attribute, point its body at new bytes. */
#ifndef CLASSFILE_CLASS_FILE_H
#define CLASSFILE_CLASS_FILE_H

#include "classfile/pool.h"

enum {
    CLASS_VERSION_OLDEST = 45,
    CLASS_VERSION_FRAMES = 50,
    CLASS_VERSION_TESTED = 71, /* that of the newest JDK on which the tests run */
    CLASS_VERSION_STRICT_FIELDS = 72,
};

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_SUPER = 0x0020, /* of a class */
    ACC_BRIDGE = 0x0040,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT_INIT = 0x0800, /* of a field */
    ACC_SYNTHETIC = 0x1000,
    ACC_MODULE = 0x8000,
};

typedef struct {
    uint16_t name;
    Span body;
} Attribute;

typedef struct {
    Attribute *items;
    size_t count;
} Attributes;

typedef struct {
    uint16_t access, name, descriptor;
    Attributes attributes;
} Member;

typedef struct {
    Member *items;
    size_t count;
} Members;

typedef struct {
    uint16_t minor_version, major_version;
    Pool pool;
    uint16_t access, this_class, super_class;
    Span interfaces; /* two bytes each */
    Members fields, methods;
    Attributes attributes;
    bool has_strict_fields; /* instance fields that must be set before super(), as in a value class */
} ClassFile;

bool class_file_has_magic(Span bytes);
/* Any version is read as long as its constants are known; whether to change it is the caller's decision. */
bool class_file_read(ClassFile *file, Span bytes, Arena *arena, Error *error);
void class_file_write(const ClassFile *file, Buffer *out);
/* A subclass of Object without members or flags. */
ClassFile class_file_empty(Span name, uint16_t major_version, Arena *arena);

Span class_file_name(const ClassFile *file);

/* A short read shows in the cursor. */
Attributes attributes_read(Cursor *cursor, Arena *arena);
Attribute *attributes_find(const Attributes *attributes, const Pool *pool, const char *name);
/* The caller sees to it that there are fewer than 65,535. */
void attributes_add(Attributes *attributes, Attribute attribute, Arena *arena);

#endif
