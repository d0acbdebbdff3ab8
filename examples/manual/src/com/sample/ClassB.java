package com.sample;

public class ClassB extends ClassA {
    @Override
    public void methodA1(String text, Object value) {
        System.out.println("ClassB.methodA1(String,Object)");
    }

    @Override
    public void methodA2() {
        System.out.println("ClassB.methodA2()");
    }

    public void methodB1() {
        System.out.println("ClassB.methodB1()");
    }
}
