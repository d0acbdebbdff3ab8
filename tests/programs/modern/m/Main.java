package m;

import java.util.List;

/** Java 25: flexible constructors, records, sealed types and pattern switches. */
public final class Main {
    sealed interface Figure permits Square, Circle {}

    record Square(int side) implements Figure {
        Square {
            if (side < 0) {
                throw new IllegalArgumentException("side");
            }
        }
    }

    record Circle(int radius) implements Figure {}

    static class Parent {
        Parent(int size) {
            System.out.println(size + " " + this);
        }
    }

    static final class Flexible extends Parent {
        private final String label;

        Flexible(String text) {
            int size;
            try {
                size = Integer.parseInt(text);
            } catch (NumberFormatException e) {
                size = text.length();
            }
            for (long i = 0; i < size; i++) {
                if (i == 5) {
                    throw new IllegalArgumentException(text);
                }
            }
            synchronized (Main.class) {
                label = "<" + text + ">";
            }
            super(switch (size) {
                case 1 -> 10;
                default -> size;
            });
        }

        @Override
        public String toString() {
            return label;
        }
    }

    private Main() {}

    static int area(Figure figure) {
        return switch (figure) {
            case Square(int side) when side > 9 -> 100;
            case Square(int side) -> side * side;
            case Circle circle -> 3 * circle.radius();
        };
    }

    public static void main(String[] arguments) {
        for (String text : List.of("1", "abc", "77")) {
                        try {
                            System.out.println(new Flexible(text) + " " +
                                               area(new Square(text.length() - 2)));
                        } catch (IllegalArgumentException e) {
                            e.printStackTrace(System.out);
                        }
                    }
                    System.out.println(new Circle(2) + " " + area(new Circle(2)));
    }
        }
