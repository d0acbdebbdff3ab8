package host;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;

/** Nests calls of two JARs, left, right, left, on two threads. Usage: Main shared|apart|child ROUNDS */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        URL leftJar = new File("left.jar").toURI().toURL();
        URL rightJar = new File("right.jar").toURI().toURL();
        boolean shared = arguments[0].equals("shared");
        ClassLoader first = new URLClassLoader(shared ? new URL[] {leftJar, rightJar} : new URL[] {leftJar});
        ClassLoader second =
            shared ? first
                   : new URLClassLoader(new URL[] {rightJar}, arguments[0].equals("child") ? first : null);
        Method left = first.loadClass("left.Side").getMethod("call", Runnable.class);
        Method right = second.loadClass("right.Side").getMethod("call", Runnable.class);
        Runnable rounds = () -> call(left, () -> {
            for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
                call(right, () -> call(left, () -> {}));
            }
        });
        Thread other = new Thread(rounds);
        other.start();
        rounds.run();
        other.join();
    }

    private static void call(Method side, Runnable body) {
        try {
            side.invoke(null, body);
        } catch (ReflectiveOperationException unexpected) {
            throw new AssertionError(unexpected);
        }
    }
}
