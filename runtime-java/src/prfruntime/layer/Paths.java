package prfruntime.layer;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Objects;
import prfruntime.util.Settings;

/**
 * Keeps of a request's path, or a JNDI name, only the segments that the application spells itself. Any other
 * may be a secret, and would make every endpoint distinct.
 */
final class Paths {
    private static final int LONGEST = 200;
    private static final String MASK = "{id}";
    private static final String STANDARD_METHODS = " GET HEAD POST PUT DELETE CONNECT OPTIONS TRACE PATCH ";
    private static final String STANDARD_NAMES =
        " java: java:comp java:module java:app java:global env jdbc jms mail ejb UserTransaction ldap ldaps rmi iiop dns ";

    private final PathWords words = new PathWords();
    final boolean keepsOwnPaths = Settings.isOn("prf.paths");

    /** A request's own path: without its query, and without parameters such as {@code ;jsessionid}. */
    static String withoutParameters(String uri) {
        StringBuilder path = new StringBuilder();
        boolean isParameter = false;
        for (int at = 0; at < uri.length() && uri.charAt(at) != '?' && uri.charAt(at) != '#'; at++) {
            char unit = uri.charAt(at);
            isParameter = unit == ';' || (isParameter && unit != '/');
            if (!isParameter) {
                path.append(unit);
            }
        }
        return path.toString();
    }

    static String shorten(String path) {
        return path.length() > LONGEST ? path.substring(0, LONGEST).concat("...") : path;
    }

    /** The name of the request's HTTP method, which is the client's text too. */
    String method(Object request, Object servlet) {
        String method = String.valueOf(Accessor.HTTP_METHOD.of(request));
        return isAmong(STANDARD_METHODS, method) || words.spells(method, servlet) ? method : TextBudget.OTHER;
    }

    /** {@code path} is the request's own, and {@code servlet} is its first servlet or filter, or null. */
    String route(String path, Object request, Object servlet) {
        String[] segments = path.split("/", -1);
        String[] mapped = null;
        for (int i = 0, length = 0; i < segments.length && length <= LONGEST; i++) {
            // Decoded, a segment has one spelling, so that clients cannot make many endpoints of one.
            String segment = decode(segments[i]);
            if (!isSpelled(segment, servlet) &&
                (segment.equals(segments[i]) || !isSpelled(segments[i], servlet))) {
                mapped = mapped != null ? mapped : mappingOf(request);
                boolean isMapped = i < mapped.length && segment.equals(decode(mapped[i]));
                segment = isMapped ? segment : bySuffix(segment, mapped[mapped.length - 1], servlet);
            }
            segments[i] = segment;
            length += segment.length() + 1;
        }
        return shorten(String.join("/", segments));
    }

    /** The segments of the context's path and the servlet's pattern, which a deployer may have chosen. */
    private static String[] mappingOf(Object request) {
        // The request's own getContextPath() repeats what the client wrote, or a proxy's header.
        String context = Objects.toString(Accessor.CONTEXT_PATH.of(Accessor.CONTEXT.of(request)), "");
        String pattern = Objects.toString(Accessor.PATTERN.of(Accessor.MAPPING.of(request)), "");
        return (context + (pattern.startsWith("*") ? "/" : "") + pattern).split("/", -1);
    }

    /**
     * Keeps a suffix that follows a variable in a route, as in {@code {id}:cancel}, or a star in the
     * mapping.
     */
    private String bySuffix(String segment, String mappingEnd, Object servlet) {
        int start = Math.max(segment.lastIndexOf('.'), segment.lastIndexOf(':'));
        String suffix = start < 0 ? "" : segment.substring(start);
        if (start < 0 || !(mappingEnd.equals("*" + suffix) || words.spells("}" + suffix, servlet))) {
            return MASK;
        }
        boolean isPage = mappingEnd.equals("*" + suffix) && isSpelled(segment.substring(0, start), servlet);
        return isPage ? segment : MASK.concat(suffix);
    }

    /** A name that is a URL keeps only its scheme. {@code context} is where it is looked up. */
    String jndiName(String name, Object context) {
        int authority = name.indexOf("://");
        if (authority >= 0) {
            String scheme = name.substring(0, authority);
            return (isAmong(STANDARD_NAMES, scheme) || isSpelled(scheme, context) ? scheme : MASK)
                .concat("://...");
        }
        String[] segments = name.split("/", -1);
        for (int i = 0; i < segments.length; i++) {
            boolean isKnown = isAmong(STANDARD_NAMES, segments[i]) || isSpelled(segments[i], context);
            segments[i] = isKnown ? segments[i] : MASK;
        }
        return shorten(String.join("/", segments));
    }

    private static boolean isAmong(String list, String word) {
        return word.indexOf(' ') < 0 && list.contains(" " + word + " ");
    }

    private boolean isSpelled(String segment, Object receiver) {
        return segment.isEmpty() || words.spells(segment, receiver);
    }

    private static String decode(String segment) {
        try {
            return segment.indexOf('%') < 0 ? segment
                                            : URLDecoder.decode(segment.replace("+", "%2B"), "UTF-8");
        } catch (UnsupportedEncodingException | IllegalArgumentException malformed) {
            return segment;
        }
    }
}
