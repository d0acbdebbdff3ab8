package prfruntime.layer;

/** Makes for the families' tests what only this package can make. */
public final class Samples {
    private Samples() {}

    public static RequestPart request(long number) {
        return new RequestPart(new TraceContext(0, number, 0), number, "", null, null);
    }
}
