import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls run(0), run(1) and run(2) of each class named, and prints what they return or throw. */
public final class CallEach {
    private CallEach() {}

    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            Method run = Class.forName(name).getMethod("run", int.class);
            StringBuilder line = new StringBuilder(name);
            for (int argument = 0; argument < 3; argument++) {
                line.append(' ');
                try {
                    line.append(run.invoke(null, argument));
                } catch (InvocationTargetException e) {
                    line.append(e.getCause().getClass().getSimpleName());
                }
            }
            System.out.println(line);
        }
    }
}
