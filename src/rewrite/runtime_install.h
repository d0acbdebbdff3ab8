/* Gives each home the copy of the runtime that its probes call, and the holders of their gates. */
#ifndef REWRITE_RUNTIME_INSTALL_H
#define REWRITE_RUNTIME_INSTALL_H

#include "rewrite/placement.h"

/* Sets each home's runtime_class and holders. It comes before the classes are rewritten. */
bool runtime_install_name(Placement *placement, const Input *input, bool embeds_runtime, Codec *codec,
                          Error *error);
/* It comes after them, and moves the archives' entries. */
bool runtime_install(const Placement *placement, const Input *input, bool embeds_runtime, Codec *codec,
                     Error *error);

#endif
