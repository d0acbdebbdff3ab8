package prfruntime.util;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class SettingsTest {
    @Test
    public void sizesTakeAnyCaseSpacesAndFractions() {
        assertEquals(4096, Settings.bytes("4096"));
        assertEquals(256 << 10, Settings.bytes("256k"));
        assertEquals(128 << 20, Settings.bytes(" 128 MiB "));
        assertEquals(3L << 29, Settings.bytes("1.5GB"));
        assertEquals(512, Settings.bytes(".5k"));
    }

    @Test
    public void anythingElseIsNoSize() {
        for (String text : new String[] {"", "k", ".", ".k", "-1k", "1.2.3k", "1,5m", "1e3", "12 t", "1k1"}) {
            assertEquals(text, -1, Settings.bytes(text));
        }
    }

    @Test
    public void aHugeSizeDoesNotWrapAround() {
        assertEquals(Long.MAX_VALUE, Settings.bytes("99999999999999999999999g"));
    }
}
