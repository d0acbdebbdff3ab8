package prfruntime.call;

import static prfruntime.file.Mapping.WORDS;
import static prfruntime.file.Mapping.increase;

import java.io.IOException;
import prfruntime.file.Catalog;
import prfruntime.file.Table;
import prfruntime.file.TraceFile;
import prfruntime.file.Tree;
import prfruntime.util.Headroom;
import prfruntime.util.OutOfLine;

/**
 * The tree of timed calls for the whole run. A frame names its path by the node's index. If it has none, it
 * holds the complement of the nearest index above, whose <i>rest</i> it counts in.
 *
 * <p>A program's start would fill the tree, and leave no room for its real work. So only a quarter is given
 * away. After that a path must be earned by time spent in the rest, at a price that rises as the tree fills.
 */
final class Paths {
    // The words of a path's record. A tally has the first two, one word earlier.
    private static final int CALLS = 2, SELF = 3, ERRORS = 4, CPU_CALLS = 5, REST_CALLS = 7, PAUSED = 9,
                             DELAY = 10, LENGTH = 11;
    private static final int TALLY_LENGTH = 3;
    /** A lane that makes one of every so many calls on a path gets a tally for it. It is a power of two. */
    private static final int BUSY_CALLS = 32;
    /** The price goes from a microsecond at a quarter full to a quarter of a second. */
    private static final long FIRST_PRICE_NANOS = 16;
    private static final int PRICE_DOUBLINGS = 24;

    private final Catalog catalog;
    private final Tree tree;
    private int tallies;

    Paths(TraceFile file, Catalog catalog) throws IOException {
        this.catalog = catalog;
        tree = new Tree(file, catalog, Table.PATH, LENGTH);
        if (tree.size() == 0) {
            throw new IOException("there is no room left in " + file.path);
        }
    }

    /** Sets the path of a call that begins. */
    @OutOfLine
    void enter(Lane lane, Frame frame, Slot slot) {
        int caller = lane.frames[lane.depth].path;
        if (frame.follow(lane.knownEdge(caller, slot.probe), 0)) {
            return;
        }
        Tree.Node node = caller < 0 ? null : tree.find(tree.node(caller), slot.id);
        if (node == null && caller >= 0 && tree.size() < tree.capacity / 4) {
            Headroom.require();
            node = tree.add(tree.node(caller), slot.id);
        }
        frame.isRecursive =
            node != null ? node.isRepeat || node.parent.index != caller : isOpen(lane, slot.id);
        frame.path = node != null ? node.index : caller < 0 ? caller : ~caller;
        frame.slot = slot.index;
        frame.key = slot.id;
        frame.tally = 0;
        frame.edge = 0;
    }

    /** A path has the same methods as the stack, and is shorter than a deep one. */
    private boolean isOpen(Lane lane, int key) {
        int at = lane.depth;
        for (; lane.frames[at].path < 0; at--) {
            if (lane.frames[at].key == key) {
                return true;
            }
        }
        return tree.node(lane.frames[at].path).isUnder(key);
    }

    /** Counts the lane's innermost call, which ends. Gives its tally's calls, or 0 if it has none. */
    @OutOfLine
    long count(Lane lane, Frame frame, long self) {
        if (frame.tally != 0) {
            return tally(frame.tally, self);
        }
        if (frame.path < 0) {
            earn(lane, self);
        }
        long calls = add(frame.path, frame.path < 0 ? REST_CALLS : CALLS, 1, self);
        if (frame.path >= 0 && (calls & (BUSY_CALLS - 1)) == 0 && tallies < 2 * tree.capacity) {
            addTally(lane, frame);
        }
        return 0;
    }

    static long tally(int tally, long self) {
        long newCalls = WORDS.get(tally + CALLS - 1) + 1;
        long newSelf = WORDS.get(tally + SELF - 1) + self;
        WORDS.put(tally + CALLS - 1, newCalls);
        WORDS.put(tally + SELF - 1, newSelf);
        return newCalls;
    }

    /** Gives paths to the lane's open calls that have none, if the time in the rest has reached the price. */
    @OutOfLine
    private void earn(Lane lane, long self) {
        try {
            if ((lane.detail().restTime += self) < FIRST_PRICE_NANOS
                                                       << PRICE_DOUBLINGS * tree.size() / tree.capacity) {
                return;
            }
            lane.detail.restTime = 0;
            int at = lane.depth;
            while (lane.frames[at].path < 0) {
                at--;
            }
            Headroom.require();
            for (Tree.Node node = tree.node(lane.frames[at].path); at < lane.depth;) {
                Frame frame = lane.frames[++at];
                node = tree.add(node, frame.key);
                if (node == null) {
                    return;
                }
                frame.path = node.index;
            }
        } catch (VirtualMachineError exhausted) {
            // The call counts in the rest.
        }
    }

    @OutOfLine
    private void addTally(Lane lane, Frame frame) {
        int caller = lane.frames[frame.depth - 1].path;
        Slot slot = lane.slots[frame.slot];
        try {
            Headroom.require();
            if (lane.table != null && caller >= 0 && frame.key >>> EventWriter.SHORT_KEY_BITS == 0 &&
                lane.knownEdge(caller, slot.probe) == null) {
                int tally = catalog.addPrivateRecord(lane.table, Table.TALLY, TALLY_LENGTH,
                                                     tree.node(frame.path).word);
                if (tally != 0) {
                    tallies++;
                    lane.addEdge(new Edge(caller, slot.probe, frame, tally));
                }
            }
        } catch (VirtualMachineError exhausted) {
            // The path's own record goes on counting.
        }
    }

    void addErrors(int path, int errors) {
        if (path >= 0) {
            add(path, ERRORS, errors, 0);
        }
    }

    /** Counts a constructor that will never be timed as failed, or with -1 takes that back. */
    void addAbandoned(int path, int calls) {
        add(path, path < 0 ? REST_CALLS : CALLS, calls, 0);
        addErrors(path, calls);
    }

    void addCpu(int path, long cpuSelf) {
        if (path >= 0) {
            add(path, CPU_CALLS, 1, cpuSelf);
        }
    }

    void addPause(int path, long nanos) {
        add(path, PAUSED - 1, 0, nanos);
    }

    @OutOfLine
    boolean addDelay(int path, long probeNanos) {
        long delay = CallCost.excess(probeNanos);
        if (delay > CallCost.LEAST_DELAY_NANOS) {
            add(path, DELAY - 1, 0, delay);
        }
        return delay > CallCost.LEAST_DELAY_NANOS;
    }

    /** Adds to a word of a path's record and to the next one. Gives the first sum. */
    private long add(int path, int word, long first, long second) {
        Tree.Node node = tree.node(path < 0 ? ~path : path);
        synchronized (node) {
            long sum = WORDS.get(node.word + word) + first;
            increase(node.word + word + 1, second);
            WORDS.put(node.word + word, sum);
            return sum;
        }
    }
}
