package prfruntime.file;

import java.io.IOException;
import java.util.List;
import prfruntime.util.Notices;

/**
 * Finds the run that an earlier runtime in this JVM began, or begins it.
 *
 * <p>The file's path stands in a notice, which survives when the program restores its system properties, and
 * in a system property, which survives when every runtime is unloaded between two deployments.
 */
public final class Run {
    private static final String TOPIC = "run2";
    private static final String PROPERTY = "prf.run.2.file";
    /** Stands for the file's path, once a runtime has said that there can be none. */
    private static final String OFF = "off";

    /** Keeps the notice posted. */
    private static Object notice;

    private Run() {}

    /** Gives null if an earlier runtime could not begin the run. Needs the file's lock. */
    public static TraceFile open(long processId) throws IOException {
        // A child JVM may be started with our properties, but must not write to our file.
        String process = processId + ":" + System.identityHashCode(TraceFile.LOCK) + ":";
        List<String> posted = Notices.read(TOPIC);
        String property = System.getProperty(PROPERTY, "");
        String known = !posted.isEmpty()              ? posted.get(posted.size() - 1)
                       : property.startsWith(process) ? property.substring(process.length())
                                                      : "";
        if (known.equals(OFF)) {
            return null;
        }
        System.setProperty(PROPERTY, process + OFF); // If this is denied, nothing has been created yet.
        System.setProperty(TraceFile.LOCK, ""); // This keeps the lock, and so its hash, between two runtimes.
        String path = OFF;
        try {
            TraceFile file = joinOrCreate(known, processId);
            path = file.path;
            return file;
        } finally {
            System.setProperty(PROPERTY, process + path);
            notice = Notices.post(TOPIC, path);
        }
    }

    private static TraceFile joinOrCreate(String path, long processId) throws IOException {
        try {
            return TraceFile.join(path);
        } catch (IOException noneOrDeleted) {
            RunSettings settings = new RunSettings();
            TraceFile file = RunFolder.create(settings, processId);
            file.words.put(TraceFile.SAMPLE_INTERVAL, settings.sampleInterval);
            return file;
        }
    }
}
