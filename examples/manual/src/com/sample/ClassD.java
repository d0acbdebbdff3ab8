package com.sample;

public class ClassD {
    public void methodD1() {
        System.out.println("ClassD.methodD1()");
    }
}
