import java.io.File;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Calls into plain.jar through three class loaders, one after the other. In between, either the system
 * properties are "restored" or the loader is "unloaded".
 */
public final class Apart {
    private static final List<ClassLoader> KEPT = new ArrayList<>();

    private static Reference<ClassLoader> call(boolean restores) throws Exception {
        Properties saved = (Properties)System.getProperties().clone();
        ClassLoader loader = new URLClassLoader(new URL[] {new File("plain.jar").toURI().toURL()});
        loader.loadClass("plain.Use").getMethod("run").invoke(null);
        if (restores) {
            System.setProperties(saved);
            KEPT.add(loader);
        }
        return new WeakReference<>(loader);
    }

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < 3; i++) {
            Reference<ClassLoader> loader = call(arguments[0].equals("restored"));
            do {
                System.gc();
            } while (KEPT.isEmpty() && loader.get() != null);
            System.gc(); // Interned strings and thread groups go one collection later.
        }
    }
}
