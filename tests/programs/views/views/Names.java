package views;

/** A test replaces the long names here by ones that a page, a spreadsheet or a terminal could act on. */
public final class Names {
    private Names() {}

    static void call() {
        try {
            methodWhoseNameIsReplaced();
        } catch (ExceptionWhoseNameIsReplaced expected) {
            return;
        }
    }

    static void methodWhoseNameIsReplaced() {
        Watch.sleep(2);
        throw new ExceptionWhoseNameIsReplaced();
    }
}
