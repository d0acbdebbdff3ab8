/* Gives each home the copy of the runtime that its probes call. */
#ifndef REWRITE_RUNTIME_INSTALL_H
#define REWRITE_RUNTIME_INSTALL_H

#include "rewrite/placement.h"

/* Sets each home's runtime_class. It comes before the classes are rewritten. */
bool runtime_install_name_copies(Placement *placement, const Input *input, Codec *codec, Error *error);
/* It comes after them, and moves the archives' entries. */
bool runtime_install_copies(const Placement *placement, const Input *input, Codec *codec, Error *error);

#endif
