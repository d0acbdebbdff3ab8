package t;

/** Returns from inside synchronized regions, often enough for HotSpot to compile them. */
public final class Monitors implements Runnable {
    private final Object inner = new Object();

    int block(int value) {
        synchronized (this) {
            if (value % 3 == 0) {
                return 1;
            }
            synchronized (inner) {
                try {
                    return 6 / (value % 3 - 1);
                } catch (ArithmeticException e) {
                    return 2;
                } finally {
                    inner.notify();
                }
            }
        }
    }

    synchronized int method(int value) {
        return block(value);
    }

    @Override
    public void run() {
        int sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += method(i);
        }
        System.out.println("sum " + sum + " " + Thread.holdsLock(this) + " " + Thread.holdsLock(inner));
    }
}
