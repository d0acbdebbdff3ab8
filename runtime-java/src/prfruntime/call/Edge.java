package prfruntime.call;

/** A call that a lane makes often, from one path to one method. It has all that the fast path needs. */
final class Edge {
    final int caller;
    final String probe;
    final Slot slot;
    final int path;
    /** The first word of the lane's own record for that path, which needs no lock. */
    final int tally;

    Edge(int caller, Slot slot, int path, int tally) {
        this.caller = caller;
        probe = slot.probe;
        this.slot = slot;
        this.path = path;
        this.tally = tally;
    }
}
