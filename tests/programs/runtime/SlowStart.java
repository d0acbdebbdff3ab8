import app.Work;
import java.io.IOException;
import java.util.Properties;

/** Says when the runtime's start-up has begun, and holds it up until the input ends. */
public final class SlowStart extends Properties {
    private static final long serialVersionUID = 1;

    @Override
    public String getProperty(String name) {
        if (name.equals("prf.level")) {
            System.out.println("starting");
            try {
                System.in.read();
            } catch (IOException unexpected) {
                throw new AssertionError(unexpected);
            }
        }
        return super.getProperty(name);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Properties slow = new SlowStart();
        slow.putAll(System.getProperties());
        System.setProperties(slow);
        Work.leaf(1);
        System.out.println("called");
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("prf-start")) {
                thread.join();
            }
        }
        Work.leaf(2);
    }
}
