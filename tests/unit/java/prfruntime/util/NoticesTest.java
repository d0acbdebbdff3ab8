package prfruntime.util;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertSame;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;

public class NoticesTest {
    private final List<Object> held = new ArrayList<>();

    @Test
    public void aTopicKeepsAnyNumberOfTextsInOrder() {
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < 70; i++) {
            texts.add("/a folder/" + i);
            held.add(Notices.post("many", texts.get(i)));
            held.add(Notices.post("many-more", "other"));
        }
        assertEquals(texts, Notices.read("many"));
        assertEquals(List.of(), Notices.read("man"));
    }

    @Test
    public void aTextIsPostedOnceFromAnyThreadGroup() throws InterruptedException {
        held.add(Notices.post("once", "text"));
        Thread other = new Thread(new ThreadGroup("other"), () -> held.add(Notices.post("once", "text")));
        other.start();
        other.join();
        assertSame(held.get(0), held.get(1));
        assertEquals(List.of("text"), Notices.read("once"));
    }
}
