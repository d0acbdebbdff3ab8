package t;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.Arrays;
import java.util.List;

/** Prints what a program can see of its own classes. */
public final class Shape implements Runnable {
    @Target(ElementType.TYPE_USE)
    @interface Marked {}

    @SuppressWarnings("serial")
    static final class Stored implements Serializable {
        String[] names;

        synchronized int length(int index) {
            String[] local = names;
            return local[index].length();
        }
    }

    static int annotated(Object value) {
        if (value == null) {
            return 0;
        }
        try {
            @Marked
            String text = (@Marked String)value;
            return text.length();
        } catch (@Marked ClassCastException e) {
            return value instanceof @Marked List ? 1 : 2;
        }
    }

    private static void show(Object[] members) {
        Arrays.stream(members).map(Object::toString).sorted().forEach(System.out::println);
    }

    @Override
    public void run() {
        System.out.println(ObjectStreamClass.lookup(Stored.class).getSerialVersionUID());
        show(Stored.class.getDeclaredFields());
        show(Stored.class.getDeclaredMethods());
        show(Stored.class.getDeclaredConstructors());
        show(Stored.class.getInterfaces());
        System.out.println(annotated("four"));
        try {
            System.out.println(new Stored().length(0));
        } catch (NullPointerException e) {
            e.printStackTrace(System.out);
        }
    }
}
