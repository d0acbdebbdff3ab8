package l;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;

public final class Io {
    private Io() {}

    static String firstLine(InputStream in) throws IOException {
        return new BufferedReader(new InputStreamReader(in, "UTF-8")).readLine();
    }

    public static void main(String[] arguments) throws IOException {
        PrintWriter writer = new PrintWriter("file.txt");
        writer.println("secret-content");
        writer.close();
        int length = firstLine(new FileInputStream("file.txt")).length();
        length += firstLine(Files.newInputStream(Paths.get("file.txt"))).length();
        length += firstLine(new ByteArrayInputStream(Files.readAllBytes(Paths.get("file.txt")))).length();
        length += FileChannel.open(Paths.get("file.txt")).read(ByteBuffer.allocate(9));
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
             Socket served = server.accept()) {
            new PrintStream(client.getOutputStream(), true).println("secret-body");
            length += firstLine(served.getInputStream()).length();
        }
        System.out.println(length);
        System.err.printf("%s", "");
    }
}
