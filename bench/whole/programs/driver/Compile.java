package driver;

import java.io.PrintWriter;
import java.util.Arrays;
import org.eclipse.jdt.internal.compiler.ClassFile;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.batch.Main;

/** Compiles a folder with ecj, which starts threads of its own to read and to compile. */
public final class Compile implements Workload {
    private final String folder;

    private Compile(String folder) {
        this.folder = folder;
    }

    public static void main(String[] arguments) throws Exception {
        Rounds.run(new Compile(arguments[1]), arguments[0]);
    }

    @Override
    public long round() {
        HashingCompiler compiler = new HashingCompiler(new PrintWriter(System.err));
        // The default class path holds ecj itself, which differs between the cases.
        String[] options = {"-8", "-g", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", folder, folder};
        if (!compiler.compile(options) || compiler.checksum == 0) {
            throw new IllegalStateException("ecj did not compile " + folder);
        }
        return compiler.checksum;
    }

    /** Hashes the classes instead of writing them, so that the disk plays no part. */
    private static final class HashingCompiler extends Main {
        long checksum;

        HashingCompiler(PrintWriter messages) {
            super(messages, messages, false, null, null);
        }

        @Override
        public void outputClassFiles(CompilationResult result) {
            ClassFile[] classes = result.getClassFiles();
            for (ClassFile each : classes) {
                checksum += Arrays.hashCode(each.getBytes());
            }
            batchCompiler.lookupEnvironment.releaseClassFiles(classes);
        }
    }
}
