import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Calls traced code in one class loader after another, and prints how many of them stay behind. */
public final class Reloads {
    private Reloads() {}

    public static void main(String[] arguments) throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int left = Integer.parseInt(arguments[1]); left > 0; left--) {
            loaders.add(loadOnce(new File(arguments[0]).toURI().toURL()));
        }
        // The JIT compiler's queue holds classes too, for seconds on a busy machine.
        for (int i = 0; i < 1000 && !loaders.isEmpty(); i++) {
            System.gc();
            Thread.sleep(20);
            loaders.removeIf(loader -> loader.get() == null);
        }
        System.out.println(loaders.size());
    }

    private static WeakReference<ClassLoader> loadOnce(URL classes) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            loader.loadClass("app.Work").getMethod("branch", int.class).invoke(null, 100);
            return new WeakReference<>(loader);
        }
    }
}
