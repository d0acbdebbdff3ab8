package shop;

final class Takings {
    private int placed;
    private int refused;
    private long cents;

    synchronized void add(long amount) {
        placed++;
        cents += amount;
    }

    synchronized void refuse() {
        refused++;
    }

    @Override
    public synchronized String toString() {
        return placed + " orders placed for " + cents / 100 + " euros, " + refused + " refused";
    }
}
