package shop;

import java.util.stream.IntStream;

final class BulkDiscount implements Discount {
    @Override
    public long apply(Order order, long cents) {
        return IntStream.of(order.quantities).sum() > 40 ? cents * 9 / 10 : cents;
    }
}
