package prfruntime.util;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Keeps HotSpot from inlining a method. Only the JDK may ask for that, so the build lengthens the method to
 * over 325 bytes with instructions that do nothing. Up to Java 17, C2 inlines whatever was called a hundred
 * times, and would spend seconds on compiling the rare paths into each of their callers.
 */
@Target(ElementType.METHOD)
public @interface OutOfLine {}
