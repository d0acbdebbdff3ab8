package prfruntime.call;

import java.util.Arrays;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/** A lane's slots and edges. Lane inherits this part, which spares every probe a load. */
abstract class Slots {
    private static final Edge[] NO_EDGES = new Edge[1];

    // These two are hash tables with open addressing, which are at most half full.
    private Slot[] byProbe = new Slot[4];
    private Edge[] edges = NO_EDGES;
    Slot[] slots = new Slot[2];
    private int count;
    private int edgeCount;

    /** Gives null unless this very string object was added. */
    final Slot knownSlot(String probe) {
        Slot[] table = byProbe;
        for (int place = placeOf(probe);; place++) {
            Slot slot = table[place & (table.length - 1)];
            if (slot == null || slot.probe == probe) {
                return slot;
            }
        }
    }

    @OutOfLine
    final Slot addSlot(String text, Sites sites) {
        String probe = text.intern();
        Slot slot = knownSlot(probe);
        if (slot != null) {
            return slot;
        }
        Headroom.require();
        if (count == slots.length) {
            Slot[] table = new Slot[4 * count];
            for (Slot each : slots) {
                insert(table, placeOf(each.probe), each);
            }
            slots = Arrays.copyOf(slots, 2 * count);
            byProbe = table;
        }
        slot = new Slot(sites.of(probe), count);
        insert(byProbe, placeOf(probe), slot);
        slots[count++] = slot;
        return slot;
    }

    private static void insert(Object[] table, int first, Object entry) {
        int place = first;
        while (table[place & (table.length - 1)] != null) {
            place++;
        }
        table[place & (table.length - 1)] = entry;
    }

    final Edge knownEdge(int caller, String probe) {
        Edge[] table = edges;
        for (int place = placeOf(probe) + caller;; place++) {
            Edge edge = table[place & (table.length - 1)];
            if (edge == null || (edge.probe == probe && edge.caller == caller)) {
                return edge;
            }
        }
    }

    final void addEdge(Edge edge) {
        if (2 * (edgeCount + 1) > edges.length) {
            Edge[] table = new Edge[4 * edges.length];
            for (Edge each : edges) {
                if (each != null) {
                    insert(table, placeOf(each.probe) + each.caller, each);
                }
            }
            edges = table;
        }
        insert(edges, placeOf(edge.probe) + edge.caller, edge);
        edgeCount++;
    }

    private static int placeOf(String probe) {
        return probe.hashCode() * 0x9e3779b9 >>> 12;
    }
}
