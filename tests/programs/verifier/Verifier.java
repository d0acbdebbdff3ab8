import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Has this JVM link every class of a JAR before and after rewriting, without running any. Standard input has
 * a line "BEFORE tab AFTER" for each JAR; the arguments are JARs that supply the classes they depend on.
 * Prints each class that got worse, and then the counts.
 */
public final class Verifier {
    private static final String LINKED = "linked";
    private static final Map<String, ZipFile> LIBRARIES = new HashMap<>();

    private static final class Loader extends ClassLoader {
        private final ZipFile jar;

        Loader(ZipFile jar) {
            super(ClassLoader.getSystemClassLoader().getParent());
            this.jar = jar;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            boolean isOwn = !name.startsWith("java.") && jar.getEntry(path(name)) != null;
            return loaded != null ? loaded : isOwn ? define(name, jar) : super.loadClass(name, resolve);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            ZipFile library = LIBRARIES.get(path(name));
            if (library == null) {
                throw new ClassNotFoundException(name);
            }
            return define(name, library);
        }

        private Class<?> define(String name, ZipFile source) throws ClassNotFoundException {
            ZipEntry entry = source.getEntry(path(name));
            byte[] bytes = new byte[(int)entry.getSize()];
            try (DataInputStream in = new DataInputStream(source.getInputStream(entry))) {
                in.readFully(bytes);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private Verifier() {}

    private static String path(String name) {
        return name.replace('.', '/') + ".class";
    }

    private static Map<String, String> linkAll(String file) throws IOException {
        Map<String, String> outcomes = new TreeMap<>();
        try (ZipFile jar = new ZipFile(file)) {
            Loader loader = new Loader(jar);
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String path = entry.getName();
                if (path.endsWith(".class") &&
                    !path.matches("(java|META-INF|prfruntime)/.*|module-info.class")) {
                    String name = path.substring(0, path.length() - ".class".length()).replace('/', '.');
                    outcomes.put(name, link(name, loader));
                }
            }
        }
        return outcomes;
    }

    private static String link(String name, Loader loader) {
        try {
            // HotSpot verifies a class before it lists its fields.
            Class.forName(name, false, loader).getFields();
            return LINKED;
        } catch (LinkageError | ClassNotFoundException | SecurityException e) {
            return e.toString();
        }
    }

    private static boolean isRejected(String outcome) {
        return outcome.startsWith("java.lang.VerifyError") ||
            outcome.startsWith("java.lang.ClassFormatError");
    }

    /** A class that lacked a dependency, or clashed with the JDK's own copy, may still have been verified. */
    private static boolean isWorse(String before, String after) {
        return after == null ||
            (before.equals(LINKED) ? !after.equals(LINKED) : isRejected(after) && !isRejected(before));
    }

    public static void main(String[] libraries) throws IOException {
        for (String file : libraries) {
            ZipFile jar = new ZipFile(file);
            jar.stream().forEach(entry -> LIBRARIES.putIfAbsent(entry.getName(), jar));
        }
        int classes = 0;
        int linked = 0;
        int broken = 0;
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] pair = line.split("\t");
            Map<String, String> after = linkAll(pair[1]);
            for (Map.Entry<String, String> before : linkAll(pair[0]).entrySet()) {
                String now = after.get(before.getKey());
                classes++;
                linked += before.getValue().equals(LINKED) ? 1 : 0;
                if (isWorse(before.getValue(), now)) {
                    broken++;
                    System.out.println(pair[0] + " " + before.getKey() + ": " + before.getValue() + " -> " +
                                       now);
                }
            }
        }
        System.out.println("classes=" + classes + " linked=" + linked + " changed=" + broken);
    }
}
