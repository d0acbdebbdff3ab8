package l;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Scanner;
import java.util.zip.ZipException;

/** Reads files and sockets through types that are no streams. */
public final class Fetch {
    private Fetch() {}

    /** Wraps the JDK's connection, as monitoring libraries do. */
    static final class Forwarding extends URLStreamHandler {
        private final URL target;

        Forwarding(URL target) {
            this.target = target;
        }

        @Override
        protected URLConnection openConnection(URL address) {
            return new HttpURLConnection(address) {
                @Override
                public InputStream getInputStream() throws IOException {
                    return target.openConnection().getInputStream();
                }

                @Override
                public URL getURL() {
                    System.out.println("A probe has called the application.");
                    return address;
                }

                @Override
                public void connect() {}

                @Override
                public void disconnect() {}

                @Override
                public boolean usingProxy() {
                    return false;
                }
            };
        }
    }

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
        sum += url.openConnection().getContentLength();
        sum += new URL(null, url.toString(), new Forwarding(url)).openStream().read();
        sum += new Forwarding(url).openConnection(url).getInputStream().read();
        try {
            new URL("jar:" + url + "!/entry").openStream();
        } catch (ZipException noArchive) {
            sum++;
        }
        server.close();
        System.out.println(sum);
    }
}
