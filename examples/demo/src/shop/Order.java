package shop;

final class Order {
    final int number;
    final String country;
    final int[] quantities;

    Order(int number, String country, int[] quantities) {
        this.number = number;
        this.country = country;
        this.quantities = quantities;
    }
}
