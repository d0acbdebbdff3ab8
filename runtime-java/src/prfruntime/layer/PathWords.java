package prfruntime.layer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Enumeration;
import prfruntime.util.Types;
import prfruntime.util.Warning;
import prfruntime.util.WeakIdentityMap;

/**
 * The path segments that the application spells. prfinstrument leaves their sorted hashes in a resource; see
 * src/resolve/path_words.h. JARs that were rewritten apart each have their own.
 */
final class PathWords implements Paths.Vocabulary {
    private static final String RESOURCE = "META-INF/prfinstrument/path-words";

    private final WeakIdentityMap<long[][]> listsByLoader = new WeakIdentityMap<>();
    private final WeakIdentityMap<long[]> listsByClass = new WeakIdentityMap<>();

    @Override
    public boolean spells(String word, Object receiver) {
        long hash = TextHash.of(word);
        ClassLoader own = receiver == null ? null : receiver.getClass().getClassLoader();
        // A container's filter may come first, and only the thread's loader then sees the application.
        return contains(own != null ? own : Types.hostLoader(), hash) ||
            contains(Thread.currentThread().getContextClassLoader(), hash) ||
            (own != null && listsByLoader.get(own).length == 0 && containsBeside(receiver.getClass(), hash));
    }

    /**
     * A loader with an index, as Quarkus has, finds no new resource. The class's own JAR has it all the
     * same.
     */
    private boolean containsBeside(Class<?> type, long hash) {
        long[] list = listsByClass.get(type);
        if (list == null) {
            String path = type.getName().replace('.', '/');
            StringBuilder toRoot = new StringBuilder();
            for (int slash = -1; (slash = path.indexOf('/', slash + 1)) >= 0;) {
                toRoot.append("../");
            }
            try {
                list = read(new URL(type.getResource("/" + path + ".class"), toRoot + RESOURCE));
            } catch (IOException absent) {
                list = new long[0];
            }
            listsByClass.put(type, list);
        }
        return Arrays.binarySearch(list, hash) >= 0;
    }

    private boolean contains(ClassLoader loader, long hash) {
        if (loader == null) {
            return false;
        }
        long[][] lists = listsByLoader.get(loader);
        if (lists == null) {
            lists = load(loader);
            listsByLoader.put(loader, lists);
        }
        for (long[] list : lists) {
            if (Arrays.binarySearch(list, hash) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static long[][] load(ClassLoader loader) {
        long[][] lists = {};
        try {
            for (Enumeration<URL> found = loader.getResources(RESOURCE); found.hasMoreElements();) {
                long[] list = read(found.nextElement());
                // The JARs of one input have the same list.
                if (lists.length == 0 || !Arrays.equals(list, lists[lists.length - 1])) {
                    lists = Arrays.copyOf(lists, lists.length + 1);
                    lists[lists.length - 1] = list;
                }
            }
        } catch (IOException | RuntimeException failure) {
            Warning.print("paths are masked whole", failure);
        }
        return lists;
    }

    private static long[] read(URL resource) throws IOException {
        URLConnection connection = resource.openConnection();
        connection.setUseCaches(false); // The cache would keep an undeployed JAR open.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = connection.getInputStream()) {
            byte[] chunk = new byte[8192];
            for (int count; (count = in.read(chunk)) >= 0;) {
                bytes.write(chunk, 0, count);
            }
        }
        long[] list = new long[bytes.size() / Long.BYTES];
        ByteBuffer.wrap(bytes.toByteArray()).asLongBuffer().get(list);
        return list;
    }
}
