package driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the Java sources that some workloads take as their input. */
final class Sources {
    private Sources() {}

    static List<File> under(String folder) throws IOException {
        try (Stream<Path> paths = Files.walk(Paths.get(folder))) {
            return paths.filter(path -> path.toString().endsWith(".java"))
                .sorted()
                .map(Path::toFile)
                .collect(Collectors.toList());
        }
    }
}
