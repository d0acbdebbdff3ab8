package prfruntime.call;

/** A call that a lane makes often, from one path to one method. It has all that the fast path needs. */
final class Edge {
    final int caller;
    final String probe;
    // These are as in Frame.
    final int slot, path, key;
    final boolean isRecursive;
    /** The first word of the lane's own record for that path, which needs no lock. */
    final int tally;

    /** Makes the edge of an open call. */
    Edge(int caller, String probe, Frame call, int tally) {
        this.caller = caller;
        this.probe = probe;
        this.tally = tally;
        slot = call.slot;
        path = call.path;
        key = call.key;
        isRecursive = call.isRecursive;
    }
}
