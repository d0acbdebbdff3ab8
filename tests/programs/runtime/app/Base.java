package app;

public class Base {
    public Base(boolean fails) {
        if (fails) {
            throw new IllegalArgumentException();
        }
    }
}
