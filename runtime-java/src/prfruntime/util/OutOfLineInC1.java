package prfruntime.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Has C2 inline a method wherever it is called, but keeps C1 from doing so. Code from C1 that has a probe
 * inline depends on the gate, and is thrown away when that closes. It also counts in the probe's profile,
 * for which all threads then contend.
 *
 * <p>The method must have at most 35 bytes. The build gives it more locals than C1 inlines since Java 14.
 * For older JVMs it lengthens it to 32 bytes, which is too long for C1 from the second level of inlining on.
 */
@Target(ElementType.METHOD)
public @interface OutOfLineInC1 {}
