package prfruntime.v1;

import java.util.function.Function;

/**
 * Gives this copy's runtime to other copies. It is an enum, because any class can get at an enum's constants,
 * even in a package that its module does not export.
 */
enum Host implements Function<String, Object> {
    INSTANCE;

    /** Keeps the notice posted that names this class. */
    Object notice;

    /** Gives null unless this copy has a runtime, and is of that build. */
    @Override
    public Object apply(String build) {
        return build.equals(Prf.BUILD) ? Prf.runtime : null;
    }
}
