package prfruntime.layer.web;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Objects;
import prfruntime.contract.PointKey;
import prfruntime.layer.Paths;

/** Masks the method and the path that a client sent, which together name an endpoint. */
final class Routes {
    private static final String STANDARD_METHODS = " GET HEAD POST PUT DELETE CONNECT OPTIONS TRACE PATCH ";

    private final Paths.Vocabulary words;

    Routes(Paths.Vocabulary words) {
        this.words = words;
    }

    /** Gives a request's own path: without its query, and without parameters such as {@code ;jsessionid}. */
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

    /** {@code servlet} is the request's first servlet or filter, or null. */
    String method(String method, Object servlet) {
        boolean isKnown = Paths.isAmong(STANDARD_METHODS, method) || words.spells(method, servlet);
        return isKnown ? method : PointKey.OTHER_TEXT;
    }

    /** Masks a request's own path. The request is asked for its mapping only if a segment is not spelled. */
    String route(String path, Object request, Object servlet) {
        String[] segments = path.split("/", -1);
        String[] mapped = null;
        for (int i = 0, length = 0; i < segments.length && length <= Paths.LONGEST; i++) {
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
        return Paths.shorten(String.join("/", segments));
    }

    /** Gives the segments of the context's path and the servlet's pattern, which a deployer may choose. */
    private static String[] mappingOf(Object request) {
        // The request's own getContextPath() repeats what the client wrote, or a proxy's header.
        String context = Objects.toString(ServletApi.CONTEXT_PATH.of(ServletApi.CONTEXT.of(request)), "");
        String pattern = Objects.toString(ServletApi.PATTERN.of(ServletApi.MAPPING.of(request)), "");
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
            return Paths.MASK;
        }
        boolean isPage = mappingEnd.equals("*" + suffix) && isSpelled(segment.substring(0, start), servlet);
        return isPage ? segment : Paths.MASK.concat(suffix);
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
