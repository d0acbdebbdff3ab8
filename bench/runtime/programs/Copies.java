import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/** Calls into so many JARs, and prints the bytes of metaspace in use and the nanoseconds that it took. */
public final class Copies {
    private Copies() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        long start = System.nanoTime();
        for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
            Class.forName("p" + Integer.toString(1000 + i).substring(1) + ".Tiny")
                .getMethod("run")
                .invoke(null);
        }
        long elapsed = System.nanoTime() - start;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) {
                System.out.println(pool.getUsage().getUsed() + " " + elapsed);
            }
        }
    }
}
