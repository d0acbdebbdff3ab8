package prfruntime.file;

import java.util.Arrays;
import prfruntime.util.OutOfLine;

/**
 * A calling-context tree in the file, folded at recursion; see docs/trace-format.md. Finding a node takes no
 * lock. The owner of a tree decides which nodes are worth their room, and keeps their figures.
 */
public final class Tree {
    /** A node's label is its key's ID, and this bit if the record is to say so. */
    public static final int FLAG = 1 << 31;
    private static final int MOST_NODES = 1 << 17;
    /** A tree takes at most one part in so many of the file, and its nodes about as little of the heap. */
    private static final int FILE_SHARE = 12, HEAP_BYTES_PER_NODE = 4096;

    /** One calling context. */
    public static final class Node {
        public final Node parent;
        /** Its place in the order of creation. The root has 0. */
        public final int index;
        /** The first word of its record, which is also its ID. */
        public final int word;
        final int label;
        /** Whether its label is also further up. */
        public final boolean isRepeat;

        Node(Node parent, int label, int index, int word) {
            this.parent = parent;
            this.label = label;
            this.index = index;
            this.word = word;
            isRepeat = parent != null && parent.isUnder(label);
        }

        /** Tells whether it or a node further up has that label. */
        public boolean isUnder(int wanted) {
            Node same = this;
            while (same != null && same.label != wanted) {
                same = same.parent;
            }
            return same != null;
        }
    }

    public final int capacity;
    private final Catalog catalog;
    private final int kind, length;
    /** A hash table with open addressing, which is at most half full. */
    private volatile Node[] children = new Node[16];
    private volatile Node[] byIndex = new Node[8];
    private int size;

    /** Its records are of that kind and length. The root is null if there is no room. */
    public Tree(TraceFile file, Catalog catalog, int kind, int length) {
        this.catalog = catalog;
        this.kind = kind;
        this.length = length;
        capacity = (int)Math.min(Math.min(MOST_NODES, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_NODE),
                                 file.words.get(TraceFile.CAPACITY) / FILE_SHARE / 8 / length);
        add(null, Key.NONE);
    }

    public int size() {
        return size;
    }

    public Node node(int index) {
        return byIndex[index];
    }

    /** Gives the node in which a call from {@code parent} counts, or null if there is none yet. */
    public Node find(Node parent, int label) {
        for (Node above = parent;; above = above.parent) {
            if (above.label == label) {
                return above;
            }
            if (!above.isRepeat) {
                break;
            }
        }
        Node[] table = children;
        for (int place = placeOf(parent, label);; place++) {
            Node node = table[place & (table.length - 1)];
            if (node == null || (node.parent == parent && node.label == label)) {
                return node;
            }
        }
    }

    /** Finds or adds that node. Gives null if there is no room. */
    @OutOfLine
    public Node add(Node parent, int label) {
        synchronized (TraceFile.LOCK) {
            Node node = parent == null ? null : find(parent, label);
            if (node != null || size >= capacity) {
                return node;
            }
            if (size == byIndex.length) {
                grow();
            }
            int word = catalog.addRecord(kind, length, parent == null ? label : label & ~FLAG);
            if (word == 0) {
                return null;
            }
            node = new Node(parent, label, size, word);
            Mapping.WORDS.put(word + 2, parent != null && label < 0 ? 1 : 0);
            Mapping.WORDS.put(word + 1, (parent == null ? 0 : (long)parent.word << 32) | word);
            byIndex[size++] = node;
            insert(children, node);
            return node;
        }
    }

    private void grow() {
        Node[] table = new Node[4 * size];
        for (Node node : byIndex) {
            insert(table, node);
        }
        Node[] longer = Arrays.copyOf(byIndex, 2 * size);
        children = table;
        byIndex = longer;
    }

    private static void insert(Node[] table, Node node) {
        if (node.parent != null) {
            int place = placeOf(node.parent, node.label);
            while (table[place & (table.length - 1)] != null) {
                place++;
            }
            table[place & (table.length - 1)] = node;
        }
    }

    private static int placeOf(Node parent, int label) {
        return (parent.index * 0x9e3779b9 + label) * 0x9e3779b9 >>> 12;
    }
}
