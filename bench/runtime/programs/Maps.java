import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;

/** {@link Calls}, after the one step of start-up that is the JDK's: mapping a file. */
public final class Maps {
    private Maps() {}

    public static void main(String[] arguments) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096);
        }
        Calls.main(arguments);
    }
}
