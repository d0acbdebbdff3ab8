import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.Arrays;

/**
 * Runs a program in a class loader that names what a lock probe asks it for, and then drops that loader.
 * Usage: Watchful FOLDER MAIN_CLASS [ARGUMENT]...
 */
public final class Watchful extends URLClassLoader {
    private Watchful(URL folder) {
        super(new URL[] {folder}, null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        String asker = new Throwable().getStackTrace()[2].getClassName();
        if (asker.matches("prfruntime.*\\.Lock.*") && !Thread.currentThread().getName().equals("prf-start")) {
            System.err.println(asker + " asked for " + name);
        }
        return super.loadClass(name, resolves);
    }

    private static WeakReference<Object> run(String[] arguments) throws Exception {
        try (Watchful loader = new Watchful(Paths.get(arguments[0]).toUri().toURL())) {
            Object rest = Arrays.copyOfRange(arguments, 2, arguments.length);
            loader.loadClass(arguments[1]).getMethod("main", String[].class).invoke(null, rest);
            return new WeakReference<>(loader);
        }
    }

    public static void main(String[] arguments) throws Exception {
        WeakReference<Object> loader = run(arguments);
        // The JIT compiler's queue holds classes too, for seconds on a busy machine.
        for (int i = 0; i < 80 && loader.get() != null; i++) {
            System.gc();
            Thread.sleep(10 * i);
        }
        System.err.println(loader.get() == null ? "collected" : "kept");
    }
}
