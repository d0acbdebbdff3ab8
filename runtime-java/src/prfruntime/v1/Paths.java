package prfruntime.v1;

/** Takes from a request's URI, or a JNDI name, what may be secret or would make every one distinct. */
final class Paths {
    private static final int LONGEST = 200;
    private static final int SHORTEST_TOKEN = 16;

    private Paths() {}

    /** Without the query, parameters such as {@code ;jsessionid}, and segments that look like tokens. */
    static String path(String uri) {
        return clean(uri, false);
    }

    /** The same, and without numbers. */
    static String endpoint(String uri) {
        return clean(uri, true);
    }

    private static String clean(String uri, boolean masksNumbers) {
        StringBuilder out = new StringBuilder();
        int end = endOf(uri, 0, uri.length(), "?#");
        for (int start = 0, next; start <= end && out.length() < LONGEST; start = next + 1) {
            next = endOf(uri, start, end, "/");
            int stop = endOf(uri, start, next, ";");
            out.append(start == 0 ? "" : "/");
            if (isIdentifier(uri, start, stop, masksNumbers)) {
                out.append("{id}");
            } else {
                out.append(uri, start, Math.min(stop, start + LONGEST));
            }
        }
        return out.length() > LONGEST ? out.substring(0, LONGEST) : out.toString();
    }

    private static int endOf(String text, int start, int end, String stops) {
        int at = start;
        while (at < end && stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return at;
    }

    private static boolean isIdentifier(String text, int start, int end, boolean numbersToo) {
        int digits = 0;
        int letters = 0;
        int capitals = 0;
        for (int at = start; at < end; at++) {
            char unit = text.charAt(at);
            if (unit == '@' || unit == '=' || (unit == '%' && isEscapedSeparator(text, at + 1))) {
                return true;
            }
            digits += unit >= '0' && unit <= '9' ? 1 : 0;
            letters += Character.isLetter(unit) ? 1 : 0;
            capitals += unit >= 'A' && unit <= 'Z' ? 1 : 0;
        }
        boolean isToken =
            end - start >= SHORTEST_TOKEN && (digits > 1 || (3 * capitals > letters && capitals < letters));
        return isToken || (numbersToo && digits > 0 && (letters == 0 || digits > 2));
    }

    private static boolean isEscapedSeparator(String text, int at) {
        return text.startsWith("40", at) || text.regionMatches(true, at, "3b", 0, 2) ||
            text.regionMatches(true, at, "3d", 0, 2);
    }

    /** A name that is a URL keeps only its scheme. */
    static String jndiName(String name) {
        int authority = name.indexOf("://");
        return authority < 0 ? path(name) : path(name.substring(0, authority)).concat("://...");
    }
}
