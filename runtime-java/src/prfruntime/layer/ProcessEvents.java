package prfruntime.layer;

import prfruntime.call.Recorder;
import prfruntime.call.Token;
import prfruntime.util.Types;

/** Records the process's start, and its stop where a shutdown hook cannot keep a class loader alive. */
final class ProcessEvents implements Runnable {
    private final Recorder recorder;
    private boolean hasStarted;

    ProcessEvents(Recorder recorder) {
        this.recorder = recorder;
    }

    void start() {
        synchronized (this) {
            if (hasStarted) {
                return;
            }
            hasStarted = true;
        }
        Token.exitIfBegun(recorder.enter("A,8ffe:0000:-,process,process started\n\n"), 0);
        try {
            if (Types.hostLoader() == ClassLoader.getSystemClassLoader()) {
                Runtime.getRuntime().addShutdownHook(new Thread(this, "prf-stop"));
            }
        } catch (IllegalStateException | SecurityException refused) {
            // It is stopping already, or may not know.
        }
    }

    @Override
    public void run() {
        Token.exitIfBegun(recorder.enter("A,8fff:0000:-,process,process stopping\n\n"), 0);
    }
}
