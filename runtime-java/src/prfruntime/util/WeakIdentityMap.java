package prfruntime.util;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Attaches values to the application's objects, without keeping them alive or calling any of their methods.
 */
public final class WeakIdentityMap<V> {
    private final ConcurrentHashMap<Object, V> values = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    static final class Held extends WeakReference<Object> {
        private final int hash;

        Held(Object key, ReferenceQueue<Object> queue) {
            super(key, queue);
            hash = System.identityHashCode(key);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            Object key = get();
            return other == this || (key != null && other instanceof Held && ((Held)other).get() == key);
        }
    }

    /** Cheaper to make than a weak reference. The map calls the equals of the key that it is given. */
    static final class Sought {
        private final Object key;

        Sought(Object key) {
            this.key = key;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(key);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Held && ((Held)other).get() == key;
        }
    }

    public V get(Object key) {
        return key == null || values.isEmpty() ? null : values.get(new Sought(key));
    }

    public V remove(Object key) {
        return key == null || values.isEmpty() ? null : values.remove(new Sought(key));
    }

    /** Returns the value that it replaces, or null. */
    public V put(Object key, V value) {
        for (Reference<?> gone; (gone = collected.poll()) != null;) {
            values.remove(gone);
        }
        return key == null ? null : values.put(new Held(key, collected), value);
    }
}
