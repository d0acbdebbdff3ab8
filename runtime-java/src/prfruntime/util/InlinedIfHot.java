package prfruntime.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Keeps C1 from inlining a probe: the build lengthens it to over 35 bytes, which only C2 inlines, where a
 * call is frequent. Code from C1 that has a probe inline depends on the gate, and is thrown away when that
 * closes. It also counts in the probe's profile, for which all threads then contend.
 */
@Target(ElementType.METHOD)
public @interface InlinedIfHot {}
