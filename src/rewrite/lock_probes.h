/* The lock profiler's probes: at monitors and calls of locks, and around a method that takes a lock. */
#ifndef REWRITE_LOCK_PROBES_H
#define REWRITE_LOCK_PROBES_H

#include "rewrite/weaver.h"

extern const BodyProbe LOCK_BODY_PROBE;

const SiteProbe *lock_site_probe(const LockCall *call);

#endif
