package shop;

final class Warehouse {
    private static final int LARGEST_BATCH = 19;

    void reserve(int quantity) {
        if (quantity > LARGEST_BATCH) {
            throw new IllegalStateException("out of stock");
        }
    }
}
