package prfruntime.layer;

import java.util.concurrent.atomic.AtomicLong;
import prfruntime.file.KeptCalls;
import prfruntime.file.TraceFile;

/** Gives requests their identity. */
public final class Requests {
    /** Stands in a trace ID where dump shows RootAP's address. Looking up the real one could block. */
    private static final long LOOPBACK = 0x7f000001L << 32;

    private final KeptCalls keptCalls;
    private final long processId;
    private final AtomicLong sequence;

    Requests(TraceFile file, KeptCalls keptCalls) {
        this.keptCalls = keptCalls;
        processId = file.words.get(TraceFile.PROCESS_ID) & 0xffffffffL;
        sequence = new AtomicLong(file.words.get(TraceFile.SALT) ^ System.nanoTime() << 20);
    }

    /** Makes a request's root. It begins a trace of its own if {@code caller} is null. */
    public RequestPart open(TraceContext caller, String path, Object details) {
        long number = nextNumber();
        TraceContext context = caller != null ? caller : new TraceContext(LOOPBACK | processId, number, 0);
        return new RequestPart(context, number, path, details, keptCalls);
    }

    /** The numbers look random, as samplers expect of a trace ID, but do not repeat. */
    private long nextNumber() {
        long bits = sequence.incrementAndGet() * 0x9e3779b97f4a7c15L;
        bits = (bits ^ bits >>> 32) * 0x9e3779b97f4a7c15L;
        return bits == 0 ? nextNumber() : bits ^ bits >>> 32;
    }
}
