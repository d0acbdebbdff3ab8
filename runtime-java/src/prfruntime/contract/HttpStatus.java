package prfruntime.contract;

/** How the status of a call with {@link Trait#HTTP} is judged. */
public final class HttpStatus {
    /** From this status on, the call counts as an error. */
    public static final int FIRST_FAILED = 500;

    private HttpStatus() {}
}
