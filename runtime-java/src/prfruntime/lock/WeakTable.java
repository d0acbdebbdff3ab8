package prfruntime.lock;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import prfruntime.util.Headroom;

/**
 * Maps objects to values by identity, without keeping the objects alive. Unlike {@code WeakIdentityMap} it
 * uses no concurrent map and no reference queue, whose own locks have probes under the JDK patch.
 */
final class WeakTable<V extends WeakTable.Value> {
    /** With more live entries than this, the idle ones go. That keeps a table to 3% of the heap, or 30 MB. */
    private static final int CROWD =
        (int)Math.max(256, Math.min(Runtime.getRuntime().maxMemory() >> 15, 1 << 15));

    private volatile Entry<V>[] buckets = newBuckets(256);
    private int size;
    private int nextSweep = 256;
    private int sweeps;

    interface Value {
        /**
         * Tells whether little is lost by forgetting the value. Each sweep of a crowded table asks, with its
         * number.
         */
        boolean isIdle(int sweep);
    }

    static final class Entry<V> extends WeakReference<Object> {
        final int hash;
        final V value;
        Entry<V> next;
        /** A sweep has removed the entry, so a cache must not use it any more. */
        boolean isDropped;

        Entry(Object key, int hash, V value) {
            super(key);
            this.hash = hash;
            this.value = value;
        }
    }

    @SuppressWarnings("unchecked")
    private static <V> Entry<V>[] newBuckets(int count) {
        return (Entry<V>[]) new Entry<?>[ count ];
    }

    /** Gives the key's entry, or null. A search without the lock may miss an entry that a sweep is moving. */
    Entry<V> find(Object key) {
        int hash = System.identityHashCode(key);
        Entry<V> entry = search(key, hash);
        if (entry != null) {
            return entry;
        }
        synchronized (this) {
            return search(key, hash);
        }
    }

    private Entry<V> search(Object key, int hash) {
        Entry<V>[] table = buckets;
        Entry<V> entry = table[hash & (table.length - 1)];
        while (entry != null && !(entry.hash == hash && entry.get() == key)) {
            entry = entry.next;
        }
        return entry;
    }

    /** Gives the key's entry, which has another value if it was there first. */
    synchronized Entry<V> add(Object key, V value) {
        int hash = System.identityHashCode(key);
        Entry<V> entry = search(key, hash);
        if (entry == null) {
            if (size >= nextSweep) {
                Headroom.require();
                sweep();
            }
            entry = new Entry<>(key, hash, value);
            insert(buckets, entry);
        }
        return entry;
    }

    private void insert(Entry<V>[] table, Entry<V> entry) {
        int place = entry.hash & (table.length - 1);
        entry.next = table[place];
        table[place] = entry;
        size++;
    }

    private void sweep() {
        Entry<V>[] table = newBuckets(2 * Integer.highestOneBit(size));
        boolean isCrowded = size > CROWD;
        size = 0;
        sweeps++;
        for (Entry<V> entry : buckets) {
            for (Entry<V> next; entry != null; entry = next) {
                next = entry.next;
                if (entry.get() == null || (isCrowded && entry.value.isIdle(sweeps))) {
                    entry.isDropped = true;
                    entry.next = null;
                } else {
                    insert(table, entry);
                }
            }
        }
        nextSweep = size + Math.max(256, isCrowded ? Math.max(CROWD, size / 4) : size);
        Entry<V>[] old = buckets;
        buckets = table;
        // The collector may take the old array for live until it next marks the whole heap.
        Arrays.fill(old, null);
    }
}
