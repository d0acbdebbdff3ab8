package com.sample;

public class ClassC extends ClassB {
    @Override
    public void methodA1(String text, Object value) {
        System.out.println("ClassC.methodA1(String,Object)");
    }

    public void methodC1() {
        System.out.println("ClassC.methodC1()");
    }
}
