package com.sample;

public class ClassA {
    public void methodA1(String text, Object value) {
        System.out.println("ClassA.methodA1(String,Object)");
    }

    public void methodA1(int number) {
        System.out.println("ClassA.methodA1(int)");
    }

    public void methodA2() {
        System.out.println("ClassA.methodA2()");
    }
}
