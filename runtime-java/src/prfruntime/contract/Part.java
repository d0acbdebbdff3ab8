package prfruntime.contract;

/** The parts of the runtime. An output carries only those that its probes use. */
public final class Part {
    /** Records calls. Every other part builds on it. */
    public static final String CORE = "core";
    public static final String LAYER = "layer";
    public static final String LOCK = "lock";
    /** The lock profiler as the JDK patch has it. */
    public static final String PATCH = "patch";

    private Part() {}
}
