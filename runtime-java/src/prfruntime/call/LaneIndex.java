package prfruntime.call;

/**
 * Lanes by thread ID, at a fifth of the heap that a thread-local takes from each virtual thread.
 *
 * <p>Changes need a lock, but a thread finds what it has put without one: a chain grows only at its end, and
 * a link that is taken out still leads on.
 */
final class LaneIndex {
    static final class Link {
        final long threadId;
        final Lane lane;
        Link next;

        Link(long threadId, Lane lane) {
            this.threadId = threadId;
            this.lane = lane;
        }
    }

    private volatile Link[] chains = new Link[16];
    private int count;

    /** Null if it has none. Without the lock, it may be one that has just been removed. */
    Lane get(long threadId) {
        Link[] table = chains;
        Link link = table[placeOf(threadId, table)];
        while (link != null && link.threadId != threadId) {
            link = link.next;
        }
        return link == null ? null : link.lane;
    }

    void put(long threadId, Lane lane) {
        remove(threadId, get(threadId));
        append(chains, new Link(threadId, lane));
        if (++count % chains.length == 0) {
            grow();
        }
    }

    private void grow() {
        try {
            Link[] larger = new Link[2 * chains.length];
            for (Link first : chains) {
                for (Link link = first; link != null; link = link.next) {
                    append(larger, new Link(link.threadId, link.lane));
                }
            }
            chains = larger;
        } catch (OutOfMemoryError full) {
            // Longer chains will do, until each has gained another link.
        }
    }

    /** Does nothing if the thread has another lane by now. It never allocates. */
    void remove(long threadId, Lane lane) {
        int place = placeOf(threadId, chains);
        for (Link before = null, link = chains[place]; link != null; before = link, link = link.next) {
            if (link.threadId == threadId && link.lane == lane) {
                if (before == null) {
                    chains[place] = link.next;
                } else {
                    before.next = link.next;
                }
                count--;
                return;
            }
        }
    }

    private static void append(Link[] table, Link link) {
        int place = placeOf(link.threadId, table);
        Link last = table[place];
        if (last == null) {
            table[place] = link;
            return;
        }
        while (last.next != null) {
            last = last.next;
        }
        last.next = link;
    }

    /** Mixed, as the threads that live long may be every 64th that was started. */
    private static int placeOf(long threadId, Link[] table) {
        return (int)(threadId * 0x9e3779b97f4a7c15L >>> 40) & (table.length - 1);
    }
}
