package views;

public final class ExceptionWhoseNameIsReplaced extends RuntimeException {
    private static final long serialVersionUID = 1;
}
