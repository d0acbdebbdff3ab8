package prfruntime.util;

/**
 * Reads {@code prf.*} system properties. A bad value costs one line on standard error and gets the default.
 */
public final class Settings {
    private Settings() {}

    public static boolean isOn(String name) {
        int found = indexOf(new String[] {"false", "true", ""}, System.getProperty(name, "false"));
        if (found < 0) {
            reject(name, "true or false", "false");
        }
        return found > 0;
    }

    /** A size such as {@code 128m}, or -1. */
    public static long bytes(String text) {
        String[] units = {"", "k", "kb", "kib", "m", "mb", "mib", "g", "gb", "gib"};
        long[] scales = {1, 1 << 10, 1 << 10, 1 << 10, 1 << 20, 1 << 20, 1 << 20, 1 << 30, 1 << 30, 1 << 30};
        return quantity(text, units, scales);
    }

    public static int count(String name, int fallback, int most) {
        String text = System.getProperty(name, String.valueOf(fallback));
        long count = text.contains(".") ? -1 : quantity(text, new String[] {""}, new long[] {1});
        if (count < 0 || count > most) {
            reject(name, "a number from 0 to " + most, String.valueOf(fallback));
            return fallback;
        }
        return (int)count;
    }

    /** A decimal number times its unit's scale, or -1. */
    public static long quantity(String value, String[] units, long[] scales) {
        String text = value.trim();
        double digits = 0;
        double divisor = 1;
        int point = -1;
        int end = 0;
        for (; end < text.length(); end++) {
            char next = text.charAt(end);
            if (next >= '0' && next <= '9') {
                digits = digits * 10 + (next - '0');
                divisor *= point < 0 ? 1 : 10;
            } else if (next == '.' && point < 0) {
                point = end;
            } else {
                break;
            }
        }
        int unit = indexOf(units, text.substring(end));
        return unit < 0 || end == (point < 0 ? 0 : 1) ? -1 : Math.round(digits * scales[unit] / divisor);
    }

    public static int indexOf(String[] words, String text) {
        for (int i = 0; i < words.length; i++) {
            if (words[i].equalsIgnoreCase(text.trim())) {
                return i;
            }
        }
        return -1;
    }

    public static void reject(String name, String expected, String fallback) {
        Warning.print(name + "=" + System.getProperty(name) + " is not " + expected + "; using " + fallback);
    }
}
