package prfruntime.layer;

import java.util.concurrent.ConcurrentHashMap;
import prfruntime.util.Types;

/**
 * One place of a layer in the application. Its description has two lines for each thing that the place may
 * turn out to be, and a last line with the method that it is in:
 *
 * <pre>
 * A,8c22:8c23:-,jdbc,java.sql.Connection.commit()     level, event IDs, action, layer, label
 * java.sql.Connection                                 what the receiver must be; empty if that is known
 * com.sample.Orders.save(int):42
 * </pre>
 */
final class Point {
    // The actions; see src/resolve/layer_table.h.
    static final char SERVE = 'w';
    static final char LISTEN = 'l';
    static final char CONSUME = 'm';
    static final char START = 'P';
    static final char RUN = 't';
    static final char HAND_OFF = 'h';
    static final char FORK = 'H';
    static final char UNLINKED = 'u';
    static final char EXECUTE = 's';
    static final char PREPARE = 'p';
    static final char ADD_BATCH = 'a';
    static final char CLOSE = 'c';
    static final char LOOK_UP = 'n';
    static final char ENTITY = 'e';
    static final char PRINT = 'o';
    static final char TRANSFER = 'i';
    static final char OPEN_FILE = 'F';
    static final char OPEN_SOCKET = 'S';
    static final char OPEN_URL = 'U';
    static final char WRAP = 'W';

    private static final int ACTION_INDEX = "A,8c22:8c23:".length();

    final char action;
    final boolean leavesEvents;
    final boolean opensStream;
    /** It is a read or a write, of which the outermost counts. */
    final boolean transfers;
    /** It notes something about a task or its result, which a wrapper's own call does not. */
    final boolean marksObjects;
    /** It leads into a client of a database, broker or mail server, and not back into the application. */
    final boolean callsDriver;
    final String layer;
    final String label;
    /** The label without class and parameters. */
    final String name;
    final String site;
    final Point alternative;
    private final String receiverType;
    private final String head;
    private final String prefix;
    private final String plainProbe;
    private final ConcurrentHashMap<String, String> probes = new ConcurrentHashMap<>(2);

    Point(String description) {
        int headEnd = description.indexOf('\n');
        int typeEnd = description.indexOf('\n', headEnd + 1);
        int layerEnd = description.indexOf(',', ACTION_INDEX + 2);
        action = description.charAt(ACTION_INDEX);
        opensStream = action == OPEN_FILE || action == OPEN_SOCKET || action == OPEN_URL || action == WRAP;
        marksObjects =
            opensStream || action == PREPARE || action == HAND_OFF || action == FORK || action == RUN;
        leavesEvents = !description.startsWith("0000", 2);
        transfers = action == TRANSFER || (action == OPEN_URL && leavesEvents);
        layer = description.substring(ACTION_INDEX + 2, layerEnd).intern();
        callsDriver =
            action != CONSUME && (layer.equals("jdbc") || layer.equals("jms") || layer.equals("mail"));
        label = description.substring(layerEnd + 1, headEnd);
        int nameEnd = label.indexOf('(') < 0 ? label.length() : label.indexOf('(');
        name = label.substring(label.lastIndexOf('.', nameEnd) + 1, nameEnd).intern();
        receiverType = description.substring(headEnd + 1, typeEnd);
        site = description.substring(description.lastIndexOf('\n') + 1);
        head = description.substring(0, headEnd + 1);
        prefix = head + site + "\n";
        plainProbe = prefix.intern();
        alternative =
            description.indexOf('\n', typeEnd + 1) < 0 ? null : new Point(description.substring(typeEnd + 1));
    }

    boolean accepts(Object receiver) {
        return receiverType.isEmpty() ||
            (receiver != null && Types.namesOf(receiver.getClass()).contains(receiverType));
    }

    /** What the recorder knows this place by, when the call has that text. */
    String probe(String text, TextBudget budget) {
        String probe = text == null ? plainProbe : probes.get(text);
        if (probe != null) {
            return probe;
        }
        String kept = budget.admit(text);
        probe = probes.get(kept);
        if (probe == null) {
            // Without its place, the call still counts for its text.
            boolean hasPlace = site.isEmpty() || budget.admitsPlace(kept);
            probe = (hasPlace ? prefix : head.concat("\n")).concat(kept).intern();
            probes.put(kept, probe);
        }
        return probe;
    }
}
