package prfruntime.v1;

import java.io.File;
import java.lang.reflect.Field;
import prfruntime.util.Warning;

/**
 * Stops a JVM that is not the build which the patch was made from. The JVM itself would run the wrong classes
 * without a word. prfinstrument fills in the texts between @ signs; see src/rewrite/jdk_patch.c.
 */
final class JdkBuild {
    private JdkBuild() {}

    /**
     * Another release may not even link the patched classes. This runs before there are properties, streams
     * or reflection, so it asks which class file versions load. The JVM prints the error, and exits.
     */
    static void requireRelease() {
        boolean isOlder = !loads("prfruntime.v1.jdk.ThisRelease");
        if (isOlder || loads("prfruntime.v1.jdk.NextRelease")) {
            Error refusal = new Error(refusal(isOlder ? "is an older release" : "is a newer release"));
            refusal.setStackTrace(new StackTraceElement[0]);
            throw refusal;
        }
    }

    private static boolean loads(String name) {
        try {
            Class.forName(name, false, null);
            return true;
        } catch (ClassNotFoundException | UnsupportedClassVersionError tooNew) {
            return false;
        }
    }

    /** The builds of Java 8 name no vendor, so the size of rt.jar must agree instead. */
    static void requireBuild() {
        String vendor = constant("VENDOR");
        String found = constant("java_runtime_version") + (vendor.isEmpty() ? "" : " of " + vendor);
        long size = new File(System.getProperty("java.home"), "lib/rt.jar").length();
        boolean isOther = !found.equals("@VERSION@");
        if (isOther || !Long.toString(size).equals("@RT_JAR_SIZE@")) {
            Warning.print(refusal(isOther ? "is " + found : "has another rt.jar"));
            Runtime.getRuntime().halt(1);
        }
    }

    private static String refusal(String difference) {
        return "the JDK patch was made for @VERSION@, but this JDK " + difference +
            "; make one for it with 'prfinstrument --jdk-patch OUT.jar --jdk HOME'";
    }

    private static String constant(String name) {
        for (String holder : new String[] {"java.lang.VersionProps", "sun.misc.Version"}) {
            try {
                Field field = Class.forName(holder, false, null).getDeclaredField(name);
                field.setAccessible(true);
                return (String)field.get(null);
            } catch (ReflectiveOperationException absent) {
                // Java 8 has the other class, and no vendor.
            }
        }
        return "";
    }
}
