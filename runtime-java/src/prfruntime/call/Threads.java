package prfruntime.call;

import prfruntime.util.Headroom;

/**
 * The registry of threads: finds the calling thread's lane, and whatever a feature has attached to it.
 *
 * <p>It is a hash table by identity, behind a cache by thread ID. It holds threads weakly, since their
 * context class loaders would be held with them. It is no thread-local, because pools erase those between
 * tasks, and one would cost each virtual thread 200 bytes.
 *
 * <p>A search takes no lock. Changes hold this class's monitor, and under that they take no other lock and
 * run no code that may have probes. So a probe may use the registry whatever locks its thread holds.
 */
public final class Threads {
    /** The cache, by the low bits of the ID. Hashing a thread is slow while another one joins it. */
    private static final ThreadState[] RECENT = new ThreadState[1024];
    private static final int FIRST_SIZE = 64;

    private static volatile ThreadState[] buckets = new ThreadState[FIRST_SIZE];
    private static int size;
    private static int rebuildAt = FIRST_SIZE;

    private Threads() {}

    /**
     * Gives the calling thread's attachment of that class, or null. It never blocks, and so may miss one
     * while the table is rebuilt; {@link #attach} then gives it.
     */
    public static Attachment attached(Class<?> type) {
        ThreadState state = peek();
        return state == null ? null : state.attached(type);
    }

    /** Gives the calling thread's attachment of the same class, which is this one unless it had one. */
    public static synchronized Attachment attach(Attachment fresh) {
        ThreadState state = register();
        Attachment earlier = state.attached(fresh.getClass());
        if (earlier != null) {
            return earlier;
        }
        fresh.next = state.attachments;
        return state.attachments = fresh;
    }

    /** Tells whether the calling thread is inside a traced call. */
    public static boolean isInsideCall() {
        ThreadState state = peek();
        Lane lane = (state != null ? state : register()).lane;
        return lane != null && lane.isMine() && lane.depth > 0;
    }

    /** Gives the calling thread's entry, or null. It may miss the entry, or give one that was released. */
    static ThreadState peek() {
        Thread thread = Thread.currentThread();
        long id = ThreadClass.knownIdOf(thread);
        ThreadState state = RECENT[(int)id & (RECENT.length - 1)];
        return state != null && state.id == id ? state : search(thread, id);
    }

    /** Searches the table, and caches what it finds if the ID is known. */
    private static ThreadState search(Thread thread, long id) {
        int hash = System.identityHashCode(thread);
        ThreadState[] table = buckets;
        ThreadState state = table[hash & (table.length - 1)];
        while (state != null && !(state.hash == hash && state.get() == thread)) {
            state = state.next;
        }
        if (state != null && id > 0) { // A native thread has the ID 0 while it runs its own constructor.
            state.id = id;
            RECENT[(int)id & (RECENT.length - 1)] = state;
        }
        return state;
    }

    /** Gives the calling thread's entry, which is new if it had none. */
    static synchronized ThreadState register() {
        Thread thread = Thread.currentThread();
        long id = ThreadClass.knownIdOf(thread);
        if (search(thread, id) == null) {
            if (size >= rebuildAt) {
                rebuild();
            }
            insert(buckets, new ThreadState(thread));
        }
        return search(thread, id);
    }

    /**
     * Takes a lane from its last thread, unless that has another by now, and then removes the thread's entry
     * if nothing is attached. It never allocates.
     */
    static synchronized void release(ThreadState state, Lane lane) {
        if (state.lane != lane) {
            return;
        }
        state.lane = null;
        if (state.attachments != null) {
            return;
        }
        int place = state.hash & (buckets.length - 1);
        for (ThreadState before = null, each = buckets[place]; each != null;
             before = each, each = each.next) {
            if (each == state) {
                if (before == null) {
                    buckets[place] = state.next;
                } else {
                    before.next = state.next;
                }
                state.next = null;
                size--;
            }
        }
    }

    private static void insert(ThreadState[] table, ThreadState state) {
        int place = state.hash & (table.length - 1);
        state.next = table[place];
        table[place] = state;
        size++;
    }

    /** Drops the threads that have ended. The next rebuild comes when the others have doubled. */
    private static void rebuild() {
        Headroom.require();
        ThreadState[] table = new ThreadState[2 * Integer.highestOneBit(size)];
        size = 0;
        for (ThreadState state : buckets) {
            for (ThreadState next; state != null; state = next) {
                next = state.next;
                state.next = null;
                if (state.isAlive()) {
                    insert(table, state);
                }
            }
        }
        buckets = table;
        rebuildAt = 2 * size + FIRST_SIZE;
    }
}
