package prfruntime.layer.io;

import java.net.URL;
import java.net.URLConnection;
import java.util.Set;
import prfruntime.util.Types;
import prfruntime.util.WeakIdentityMap;

/** Tells whether a stream, reader, channel or URL of the JDK leads to a file or a socket. */
final class Streams extends ClassValue<String> {
    static final String FILE = "file";
    static final String SOCKET = "socket";

    private static final String NEITHER = "neither";
    private static final String AS_OPENED = "as opened";
    private static final String BY_PROTOCOL = "by protocol";
    private static final String[] FILES = {"java.io.FileInputStream",  "java.io.FileOutputStream",
                                           "java.io.FileReader",       "java.io.FileWriter",
                                           "java.io.RandomAccessFile", "java.nio.channels.FileChannel"};

    private final WeakIdentityMap<String> opened = new WeakIdentityMap<>();

    void opened(Object stream, String medium) {
        opened.put(stream, medium);
    }

    /** Gives null if the stream leads elsewhere, or was wrapped where there is no probe. */
    String mediumOf(Object stream) {
        String medium = stream == null ? NEITHER : get(stream.getClass());
        if (medium == BY_PROTOCOL) {
            return mediumOfUrl(stream instanceof URL ? (URL)stream : ((URLConnection)stream).getURL());
        }
        return medium == NEITHER ? null : medium == AS_OPENED ? opened.get(stream) : medium;
    }

    private static String mediumOfUrl(URL url) {
        switch (url.getProtocol()) {
        case "jar":
            return url.getFile().startsWith("http") || url.getFile().startsWith("ftp:") ? SOCKET : FILE;
        case "file":
        case "jrt":
            return FILE;
        case "http":
        case "https":
        case "ftp":
            return SOCKET;
        default:
            return null;
        }
    }

    @Override
    protected String computeValue(Class<?> type) {
        String name = type.getName();
        Set<String> supertypes = Types.namesOf(type);
        if (!Types.isOfJdk(type)) {
            // The JDK's HTTP client is not in its boot loader, and a library's getURL() is not ours to call.
            return name.startsWith("jdk.internal.net.http.") ||
                    supertypes.contains("java.net.HttpURLConnection")
                ? SOCKET
                : NEITHER;
        }
        if (name.startsWith("java.io.ByteArray") || name.startsWith("java.io.String") ||
            name.startsWith("java.io.CharArray")) {
            return NEITHER;
        }
        // Sockets come first, because in Java 8 a socket's streams extend a file's.
        if (name.contains("Socket") || name.contains("Datagram")) {
            return SOCKET;
        }
        if (type == URL.class || supertypes.contains("java.net.URLConnection")) {
            return BY_PROTOCOL;
        }
        for (String file : FILES) {
            if (supertypes.contains(file)) {
                return FILE;
            }
        }
        return AS_OPENED;
    }
}
