package com.hitachi;

public class Product {
    public void run() {}
}
