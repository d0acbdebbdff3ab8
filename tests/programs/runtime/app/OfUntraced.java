package app;

import java.util.ArrayList;
import java.util.Collection;

public final class OfUntraced extends ArrayList<Object> {
    private static final long serialVersionUID = 1;

    /** The superclass throws if the capacity is negative. */
    public OfUntraced(int capacity) {
        super(capacity);
    }

    /** The superclass calls the collection, which may be traced code. */
    public OfUntraced(Collection<?> content) {
        super(content);
    }
}
