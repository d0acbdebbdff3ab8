package prfruntime.v1;

/** Takes from a request's URI, or a JNDI name, what may be secret or would make every one distinct. */
final class Paths {
    private static final int LONGEST = 200;
    private static final int SHORT_TOKEN = 8;
    private static final int LONG_TOKEN = 16;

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
        int word = 0;
        int longestWord = 0;
        for (int at = start; at < end; at++) {
            char unit = text.charAt(at);
            if (unit == '@' || unit == '=' || (unit == '%' && isEscapedSeparator(text, at + 1))) {
                return true;
            }
            at += unit == '%' ? 2 : 0; // An escape is part of a letter, whatever its digits.
            digits += unit >= '0' && unit <= '9' ? 1 : 0;
            letters += Character.isLetter(unit) || unit == '%' ? 1 : 0;
            capitals += unit >= 'A' && unit <= 'Z' ? 1 : 0;
            word = Character.isLetterOrDigit(unit) ? word + 1 : 0;
            longestWord = Math.max(longestWord, word);
        }
        if (letters == 0) {
            return digits > 0 && (numbersToo || end - start >= LONG_TOKEN);
        }
        // Names such as oauth2-callback-v2 have few digits and short words.
        return (digits > 2 && (numbersToo || end - start >= SHORT_TOKEN)) ||
            (digits > 1 && longestWord >= LONG_TOKEN) ||
            (end - start >= LONG_TOKEN && 3 * capitals > letters && capitals < letters);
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
