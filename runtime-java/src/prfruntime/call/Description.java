package prfruntime.call;

/**
 * What a probe's string says. That of a rule is as in {@code A,ae00,ID,com/sample/A.run.(I)V}, and an
 * overload's goes on with its first and last line. A point's has three lines, of which the second is as in
 * {@code com.sample.A.run(int):12}.
 */
public final class Description {
    private static final int AFTER_EVENT_ID = "A,ae00".length();

    public final boolean isPoint;
    /** A stack trace calls the method that holds the probe by this name. */
    public final String frameName;
    /** The text of its key in the trace. */
    final String keyText;
    /** The hash of the name by which a constructor announces that it delegates to this one. */
    final int nameHash;
    /** It is 0 if the lines are not stated. */
    final int firstLine;
    private final int lastLine;

    Description(String probe) {
        isPoint = probe.charAt(AFTER_EVENT_ID) == ':';
        int first = 0;
        int last = Integer.MAX_VALUE;
        if (isPoint) {
            int start = probe.indexOf('\n') + 1;
            String place = probe.substring(start, probe.indexOf('\n', start));
            int colon = place.lastIndexOf("):");
            if (colon >= 0) {
                first = last = Integer.parseInt(place.substring(colon + 2));
            }
            frameName = place.substring(0, Math.max(place.lastIndexOf('('), 0));
            keyText = probe;
            nameHash = 0;
        } else {
            int owner = probe.indexOf(',', AFTER_EVENT_ID + 1) + 1;
            int descriptor = probe.indexOf('.', probe.indexOf('.', owner) + 1);
            int lines = probe.indexOf('.', descriptor + 1);
            int dot = probe.lastIndexOf('.');
            if (lines >= 0 && dot > lines) {
                first = Integer.parseInt(probe.substring(lines + 1, dot));
                last = Integer.parseInt(probe.substring(dot + 1));
            }
            frameName = probe.substring(owner, Math.max(descriptor, owner)).replace('/', '.');
            keyText =
                String.valueOf(levelOf(probe)).concat(probe.substring(1, first > 0 ? lines : probe.length()));
            nameHash = keyText.substring(owner).hashCode();
        }
        firstLine = first;
        lastLine = last;
    }

    static char levelOf(String probe) {
        return (char)(probe.charAt(0) & ~('a' - 'A'));
    }

    /** A wide rule's level is in lower case. */
    static boolean isWide(String probe) {
        return probe.charAt(0) >= 'a';
    }

    public boolean hasLine(int line) {
        return firstLine <= line && line <= lastLine;
    }
}
