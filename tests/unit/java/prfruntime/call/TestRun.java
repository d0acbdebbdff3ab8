package prfruntime.call;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/** The one run that tests may record in, since {@code Mapping} stays bound to the first file of a JVM. */
public final class TestRun {
    public static final Recorder RECORDER = start();

    private TestRun() {}

    private static Recorder start() {
        try {
            File folder = Files.createTempDirectory("prf").toFile();
            System.setProperty("prf.dir", folder.getPath());
            Recorder recorder = Recorder.start();
            System.clearProperty("prf.dir");
            deleteOnExit(folder);
            return recorder;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void deleteOnExit(File file) {
        file.deleteOnExit();
        for (File child : file.isDirectory() ? file.listFiles() : new File[0]) {
            deleteOnExit(child);
        }
    }
}
