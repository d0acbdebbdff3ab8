package prfruntime.point;

import java.util.HashSet;
import java.util.Set;
import prfruntime.contract.PointKey;
import prfruntime.contract.Role;
import prfruntime.contract.Trait;
import prfruntime.file.Catalog;
import prfruntime.file.Key;
import prfruntime.util.Headroom;

/**
 * Tells the trace's reader about points, which are the calls that no rule describes. A point's key has three
 * lines: its head, its site and its text. One more key for each head holds the traits.
 */
public final class PointKeys {
    private final Catalog catalog;
    private final Set<String> declared = new HashSet<>();

    public PointKeys(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Gives the first line of a point's keys, with its line break. */
    public static String head(char level, int entryId, int exitId, String layer, String label, int traits) {
        return level + "," + fourDigits(entryId) + ":" + fourDigits(exitId) + ":" + roleOf(traits) + "," +
            layer + "," + label + "\n";
    }

    /**
     * Stores the traits of a head, once. It must come before the point's first call: this key is the smaller
     * one, so the tables then never hold a point without its traits.
     */
    public synchronized void declare(String head, int traits) {
        if (!declared.contains(head)) {
            Headroom.require();
            catalog.addKey(PointKey.TRAITS_KIND, head + Integer.toHexString(traits), Key.NONE, Key.NONE);
            declared.add(head);
        }
    }

    private static String fourDigits(int eventId) {
        return Integer.toHexString(0x10000 | eventId).substring(1);
    }

    private static char roleOf(int traits) {
        if ((traits & Trait.ROOT) != 0) {
            return (traits & Trait.HTTP) != 0 ? Role.REQUEST : Role.MESSAGE;
        }
        return (traits & Trait.TASK) != 0  ? Role.TASK
        : (traits & Trait.SQL) != 0        ? Role.STATEMENT
        : (traits & Trait.PRINT) != 0      ? Role.PRINT
        : (traits & Trait.ASYNC_MARK) != 0 ? Role.ASYNC_MARK
                                           : Role.PLAIN;
    }
}
