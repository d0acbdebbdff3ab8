package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A shop that checks out 200 orders on two threads. Where does its time go? */
public final class Main {
    private static final String[] COUNTRIES = {"DE", "FR", "JP", "US"};

    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        List<Discount> discounts = new ArrayList<>();
        discounts.add(new BulkDiscount());
        discounts.add((order, cents) -> order.number % 10 == 0 ? cents - 100 : cents);
        Checkout checkout = new Checkout(new Warehouse(), new TaxService(), discounts);

        List<Order> orders = new ArrayList<>();
        Random random = new Random(7);
        for (int number = 0; number < 200; number++) {
            orders.add(new Order(number, COUNTRIES[random.nextInt(COUNTRIES.length)],
                                 random.ints(3, 1, 21).toArray()));
        }
        Thread other = new Thread(() -> orders.subList(100, 200).forEach(checkout::tryPlace), "till-2");
        other.start();
        orders.subList(0, 100).forEach(checkout::tryPlace);
        other.join();
        System.out.println(checkout.takings);
    }
}
