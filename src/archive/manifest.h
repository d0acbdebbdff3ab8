/* META-INF/MANIFEST.MF and the signature beside it (JAR File Specification). */
#ifndef ARCHIVE_MANIFEST_H
#define ARCHIVE_MANIFEST_H

#include "archive/archive.h"

/* Appends the value of a main attribute, or nothing if the archive has no such attribute. */
bool manifest_read_attribute(const Archive *archive, const char *name, Codec *codec, Buffer *value,
                             Error *error);

/* Removes the signature files, and the digests from the manifest. `*was_signed` says if there were any. */
bool manifest_remove_signature(Archive *archive, Codec *codec, bool *was_signed, Error *error);

#endif
