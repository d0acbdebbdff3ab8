package prfruntime.layer;

import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import prfruntime.contract.Delegation;
import prfruntime.contract.PointField;
import prfruntime.point.PointKeys;
import prfruntime.util.Types;

/** A row of the table of layers, at one site in the application. */
public final class Point {
    /** The declared type of the first argument, or an empty string. */
    public final String argumentType;
    final Handler handler;
    final boolean leavesEvents;
    final int traits;
    /** The application's method and line, or an empty string. */
    public final String site;
    /** The point to try next at this site, or null. */
    final Point alternative;
    /** The first line of its keys in the trace. */
    final String head;
    /** Whether the trace has its traits. */
    volatile boolean isDeclared;

    private final String layer;
    private final String name;
    private final int delegation;
    private final int outerTraits;
    private final String receiverType;
    private final String probeWithoutText;
    private final ConcurrentHashMap<String, String> probesByText = new ConcurrentHashMap<>(2);

    private Point(String[] fields, String site, Point alternative) {
        this.site = site;
        this.alternative = alternative;
        handler = Handler.named(fields[PointField.HANDLER]);
        traits = number(fields[PointField.TRAITS]);
        delegation = number(fields[PointField.DELEGATION]);
        outerTraits = number(fields[PointField.OUTER_TRAITS]);
        receiverType = fields[PointField.RECEIVER_TYPE];
        argumentType = fields[PointField.ARGUMENT_TYPE].intern();
        // These two are compared by identity.
        layer = fields[PointField.LAYER].intern();
        name = fields[PointField.NAME].intern();
        int entryId = number(fields[PointField.ENTRY_ID]);
        leavesEvents = entryId != 0;
        head = PointKeys.head(fields[PointField.LEVEL].charAt(0), entryId, number(fields[PointField.EXIT_ID]),
                              layer, fields[PointField.LABEL], traits);
        probeWithoutText = (head + site + "\n").intern();
    }

    /** Gives a site's first point, or null if the description is not of the form in {@link PointField}. */
    static Point parse(String description) {
        String[] fields = description.split(PointField.END, -1);
        if (fields.length % PointField.COUNT != 1) {
            return null;
        }
        Point first = null;
        try {
            for (int end = fields.length - 1; end > 0; end -= PointField.COUNT) {
                String[] own = Arrays.copyOfRange(fields, end - PointField.COUNT, end);
                first = new Point(own, fields[fields.length - 1], first);
            }
            return first;
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }

    /** Makes a point of level A that no probe describes, because a handler records it by itself. */
    public static Point withoutSite(String layer, int entryId, int exitId, String label, int traits) {
        String[] fields = new String[PointField.COUNT];
        Arrays.fill(fields, "");
        fields[PointField.LEVEL] = "A";
        fields[PointField.ENTRY_ID] = Integer.toHexString(entryId);
        fields[PointField.EXIT_ID] = Integer.toHexString(exitId);
        fields[PointField.LAYER] = layer;
        fields[PointField.LABEL] = fields[PointField.NAME] = label;
        fields[PointField.TRAITS] = Integer.toHexString(traits);
        fields[PointField.DELEGATION] = Integer.toHexString(Delegation.NEVER);
        fields[PointField.OUTER_TRAITS] = "0";
        return new Point(fields, "", null);
    }

    private static int number(String hexadecimal) {
        return Integer.parseUnsignedInt(hexadecimal, 16);
    }

    /** Whether it has any of these traits. */
    public boolean has(int anyTraits) {
        return (traits & anyTraits) != 0;
    }

    boolean accepts(Object receiver) {
        return receiverType.isEmpty() ||
            (receiver != null && Types.namesOf(receiver.getClass()).contains(receiverType));
    }

    /** Whether a call here only passes on the thread's open call, which may be null. */
    boolean isDelegation(Object receiver, LayerCall open) {
        if (open == null || open.point.layer != layer) {
            return false;
        }
        switch (delegation) {
        case Delegation.BY_NAME:
            return open.point.name == name;
        case Delegation.BY_NAME_AND_RECEIVER:
            return open.point.name == name && open.receiver == receiver;
        case Delegation.BY_TRAITS:
            return open.point.has(outerTraits);
        default:
            return false;
        }
    }

    /** Gives the string that the recorder knows this point by, for a call with that text or with null. */
    String probe(String text, TextBudget budget) {
        String probe = text == null ? probeWithoutText : probesByText.get(text);
        if (probe != null) {
            return probe;
        }
        String kept = budget.admit(text);
        probe = probesByText.get(kept);
        if (probe == null) {
            // Without its site, the call still counts for its text.
            boolean keepsSite = site.isEmpty() || budget.admitsSite(kept);
            probe = (keepsSite ? probeWithoutText : head.concat("\n")).concat(kept).intern();
            probesByText.put(kept, probe);
        }
        return probe;
    }
}
