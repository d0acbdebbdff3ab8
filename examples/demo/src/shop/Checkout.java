package shop;

import java.util.List;

final class Checkout {
    private static final int UNIT_CENTS = 250;

    final Takings takings = new Takings();
    private final Warehouse warehouse;
    private final TaxService taxes;
    private final List<Discount> discounts;

    Checkout(Warehouse warehouse, TaxService taxes, List<Discount> discounts) {
        this.warehouse = warehouse;
        this.taxes = taxes;
        this.discounts = discounts;
    }

    void tryPlace(Order order) {
        try {
            takings.add(place(order));
        } catch (IllegalStateException e) {
            takings.refuse();
        }
    }

    private long place(Order order) {
        long cents = 0;
        for (int quantity : order.quantities) {
            warehouse.reserve(quantity);
            // The planted fault: the rate is the same for the whole order.
            cents += quantity * UNIT_CENTS * (100L + taxes.rateFor(order.country)) / 100;
        }
        for (Discount discount : discounts) {
            cents = discount.apply(order, cents);
        }
        return cents;
    }
}
