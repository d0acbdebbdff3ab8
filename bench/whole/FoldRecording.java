import java.io.IOException;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/** Prints the stacks of one type of event in a JFR file, innermost frame first, each with its count. */
public final class FoldRecording {
    private FoldRecording() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, Long> counts = new HashMap<>();
        try (RecordingFile recording = new RecordingFile(Paths.get(arguments[0]))) {
            while (recording.hasMoreEvents()) {
                RecordedEvent event = recording.readEvent();
                if (event.getEventType().getName().equals(arguments[1]) && event.getStackTrace() != null) {
                    // async-profiler writes one event for a series of samples of a sleeping thread.
                    long samples = event.hasField("samples") ? event.getLong("samples") : 1;
                    counts.merge(stackOf(event), samples, Long::sum);
                }
            }
        }
        counts.forEach((stack, count) -> System.out.println(stack + " " + count));
    }

    private static String stackOf(RecordedEvent event) {
        StringJoiner stack = new StringJoiner(";");
        for (RecordedFrame frame : event.getStackTrace().getFrames()) {
            RecordedMethod method = frame.getMethod();
            stack.add(method.getType().getName() + "." + method.getName());
        }
        return stack.toString();
    }
}
