package example;

import org.apache.commons.collections4.Transformer;

final class Reverse implements Transformer<String, String> {
    @Override
    public String transform(String word) {
        return new StringBuilder(word).reverse().toString();
    }
}
