package app;

public final class OfTraced extends Base {
    public OfTraced(boolean fails) {
        super(fails);
    }
}
