package prfruntime.file;

/** A method, as something that has totals. Events name it by its ID. */
public final class Key {
    // The IDs that stand for whatever found no room in the tables.
    public static final int OTHER_METHOD = 0;
    static final int OTHER_FAILURE = 1;
    static final int FIRST_ID = 2;
    /** In place of a related key: there is none. */
    public static final int NONE = -1;

    // The kinds of key. Other parts of the runtime add their own.
    static final int METHOD = 1;
    static final int FAILURE = 2;
    public static final int FRAME = 7;

    public final int id;
    /** Where lanes count until they have a row of their own. */
    public final Row row;
    /** Only a longer call has a chance to be among the {@link KeptCalls}. */
    public volatile long keptFrom = KeptCalls.SHORTEST;
    /** Shared rows for busy lanes, once there is no room for private ones. Under the file's lock. */
    Row[] stripes;
    /** The exceptions that began in this method. */
    volatile Failure failures;

    Key(int id, Row row) {
        this.id = id;
        this.row = row;
    }
}
