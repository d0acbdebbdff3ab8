import java.util.Properties;

/** Calls PACKAGE.Use.run for each argument, and each time undoes what that did to the system properties. */
public final class InTurn {
    public static void main(String[] packages) throws ReflectiveOperationException {
        for (String name : packages) {
            Properties saved = (Properties)System.getProperties().clone();
            Class.forName(name + ".Use").getMethod("run").invoke(null);
            System.setProperties(saved);
            System.gc();
        }
    }
}
