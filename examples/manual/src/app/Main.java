package app;

import com.sample.ClassA;
import com.sample.ClassB;
import com.sample.ClassC;
import com.sample.ClassD;

/** Calls every method of the sample classes once. */
public final class Main {
    /** Outside com.sample, so only a rule with true reaches it. */
    static final class Outsider extends ClassD {
        @Override
        public void methodD1() {
            System.out.println("Main$Outsider.methodD1()");
        }
    }

    private Main() {}

    public static void main(String[] arguments) {
        ClassA a = new ClassA();
        a.methodA1("text", null);
        a.methodA1(1);
        a.methodA2();
        ClassB b = new ClassB();
        b.methodA1("text", null);
        b.methodA2();
        b.methodB1();
        ClassC c = new ClassC();
        c.methodA1("text", null);
        c.methodC1();
        new ClassD().methodD1();
        new Outsider().methodD1();
    }
}
