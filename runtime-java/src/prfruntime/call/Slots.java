package prfruntime.call;

import java.util.Arrays;
import prfruntime.file.Catalog;
import prfruntime.util.Headroom;

/** A lane's slots, by probe and by index. Lane inherits this part, which spares every probe a load. */
abstract class Slots {
    /** A hash table with open addressing, which is at most half full. */
    private Slot[] byProbe = new Slot[4];
    Slot[] slots = new Slot[2];
    private int count;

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

    final Slot addSlot(String text, Catalog catalog) {
        String probe = text.intern();
        Slot slot = knownSlot(probe);
        if (slot != null) {
            return slot;
        }
        Headroom.require();
        if (count == slots.length) {
            Slot[] table = new Slot[4 * count];
            for (Slot each : slots) {
                insert(table, each);
            }
            slots = Arrays.copyOf(slots, 2 * count);
            byProbe = table;
        }
        slot = new Slot(probe, catalog.method(probe), count);
        insert(byProbe, slot);
        slots[count++] = slot;
        return slot;
    }

    private static void insert(Slot[] table, Slot slot) {
        int place = placeOf(slot.probe);
        while (table[place & (table.length - 1)] != null) {
            place++;
        }
        table[place & (table.length - 1)] = slot;
    }

    private static int placeOf(String probe) {
        return probe.hashCode() * 0x9e3779b9 >>> 12;
    }
}
