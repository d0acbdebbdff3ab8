import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/**
 * Runs a program in a class loader that names what any probe asks it for, and then drops that loader.
 * The runtime's helper threads may ask for anything.
 * Usage: Watchful FOLDER MAIN_CLASS [ARGUMENT]...
 */
public final class Watchful extends URLClassLoader {
    private final Queue<Class<?>> ofRuntime = new ConcurrentLinkedQueue<>();
    private volatile Class<?> inspected;

    private Watchful(URL folder) {
        super(new URL[] {folder}, null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        String probe = Arrays.stream(new Throwable().getStackTrace())
                           .filter(frame -> frame.getClassName().contains("prfruntime"))
                           .map(StackTraceElement::getMethodName)
                           .collect(Collectors.joining(" in "));
        if (!probe.isEmpty() && !Thread.currentThread().getName().equals("prf-start")) {
            System.err.println("asked for " + name + " by " + probe);
        }
        if (inspected != null) {
            System.err.println("asked for " + name + " by a signature in " + inspected.getName());
        }
        return super.loadClass(name, resolves);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> found = super.findClass(name);
        if (name.contains("prfruntime")) {
            ofRuntime.add(found);
        }
        return found;
    }

    /** Before C2 compiles a method, the calling thread loads the classes in its signature. So does this. */
    private void inspectSignatures() {
        for (Class<?> type : ofRuntime) {
            inspected = type;
            type.getDeclaredMethods();
            type.getDeclaredConstructors();
        }
    }

    private static WeakReference<Object> run(String[] arguments) throws Exception {
        try (Watchful loader = new Watchful(Paths.get(arguments[0]).toUri().toURL())) {
            Object rest = Arrays.copyOfRange(arguments, 2, arguments.length);
            loader.loadClass(arguments[1]).getMethod("main", String[].class).invoke(null, rest);
            loader.inspectSignatures();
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
