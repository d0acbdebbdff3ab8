/* The classes in lib/modules, the image of JDK 9 and later. Its header is followed by a perfect hash table
 * (which needs a class's module, so it is not used), the offsets of the locations, the locations, and
 * strings. */
#ifndef ARCHIVE_JIMAGE_H
#define ARCHIVE_JIMAGE_H

#include "archive/codec.h"
#include "base/arena.h"

typedef struct {
    Span locations, strings, resources;
    bool is_big_endian;
    Arena arena;
    struct ImagePackage *packages;
} Jimage;

/* Borrows `bytes`. Call jimage_finish whatever the result. */
bool jimage_init(Jimage *image, Span bytes, Error *error);
void jimage_finish(Jimage *image);

/* `content` lies in `storage` or in the image; it is empty if there is no class of that internal name. */
bool jimage_read_class(const Jimage *image, Span name, Codec *codec, Buffer *storage, Span *content,
                       Error *error);

#endif
