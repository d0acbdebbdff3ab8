package demo

class Parent {
    Parent(Integer size) { assert size >= 0 }

    Parent(String text) { println text }
}

// Which super() runs is decided at run time, by a switch.
class Child extends Parent {
    Child(value) { super(*[value]) }
}

class Work {
    static square(value) {
        if (value == 3) throw new IllegalStateException('three')
        value * value
    }

    static attempt(Closure work) {
        try { work() } catch (Throwable thrown) { thrown.class.simpleName }
    }

    static void main(String[] arguments) {
        println((1..5).collect { value -> attempt { square(value) } })
        println(['text', -1].collect { value -> attempt { new Child(value).class } })
    }
}
