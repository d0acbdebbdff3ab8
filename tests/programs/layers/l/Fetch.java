package l;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Scanner;

/** Reads files and sockets through types that are no streams. */
public final class Fetch {
    private Fetch() {}

    public static void main(String[] arguments) throws IOException {
        File file = new File("file.txt");
        DataOutput out = new RandomAccessFile(file, "rw");
        out.writeBytes("5 secret-content");
        DataInput in = new RandomAccessFile(file, "r");
        System.out.println(in.readLine().length());

        int sum = new Scanner(file).nextInt() + new Scanner(file.toPath()).nextInt();
        sum += new Scanner(new FileReader(file)).nextInt() + new Scanner("1").nextInt();
        sum += new Scanner(file.toURI().toURL().openStream()).nextInt();
        try {
            new File("absent").toURI().toURL().openStream();
        } catch (FileNotFoundException expected) {
            sum++;
        }

        SlowServer server = new SlowServer();
        URL url = server.address().toURL();
        sum += new Scanner(url.openStream()).nextInt();
        HttpURLConnection post = (HttpURLConnection)url.openConnection();
        post.setDoOutput(true);
        post.getOutputStream().write(new byte[10]);
        sum += post.getResponseCode() + new Scanner(post.getInputStream()).nextInt();
        server.close();
        System.out.println(sum);
    }
}
