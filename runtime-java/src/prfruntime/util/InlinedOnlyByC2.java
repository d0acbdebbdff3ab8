package prfruntime.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Keeps C1 from inlining a probe, by a {@code jsr} that the build adds and that never runs. Code from C1 that
 * has a probe inline depends on the gate, and is thrown away when that closes. It also counts in the probe's
 * profile, for which all threads then contend. Making the probe long would not do: C2 then leaves it in every
 * caller that has no profile yet. For the same reason, one on the usual path must stay within 31 bytes.
 */
@Target(ElementType.METHOD)
public @interface InlinedOnlyByC2 {}
