package shop;

interface Discount {
    long apply(Order order, long cents);
}
