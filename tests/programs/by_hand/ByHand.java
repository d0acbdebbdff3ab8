import prfruntime.v1.Prf;

/** Calls the probes directly, for sequences that the rewriter's code produces only by accident. */
public class ByHand {
    private static final String OUTER = "A,ae00,OUT,p/Hand.outer.()V";
    private static final String INNER = "A,ae02,IN,p/Hand.inner.(I[Ljava/lang/String;)J";
    private static final String DETAIL = "B,ae04,MORE,p/Hand.detail.()V";

    public static void main(String[] arguments) {
        Object outer = Prf.enter(OUTER);

        Object twice = Prf.enter(INNER);
        Prf.exit(twice, 0x10007);
        Prf.exit(twice, 8);
        Prf.fail(new Error(), twice);

        Prf.fail(new IllegalStateException("secret"), Prf.enter(INNER));
        Prf.exit(Prf.enter(new String(INNER.toCharArray())), 9);
        Prf.exit(Prf.enter(DETAIL), 10);

        Prf.enter(INNER); // never ended
        Prf.exit(outer, 11);

        Prf.exit(null, 1);
        Prf.fail(new Error(), null);
        Prf.delegate(null, "p/Hand.<init>.()V");
        Prf.resume(null);
    }
}
