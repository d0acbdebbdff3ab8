package prfruntime.contract;

/** When a statement counts as run in a loop. */
public final class Repetition {
    /** One place must run it so many times in one request. */
    public static final int N_PLUS_ONE = 5;

    private Repetition() {}
}
