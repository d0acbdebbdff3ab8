package prfruntime.layer.task;

import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;

import org.junit.Test;
import prfruntime.layer.RequestPart;
import prfruntime.layer.Samples;

public class LinksTest {
    private final Object task = new Object();

    @Test
    public void aLinkServesOneRun() {
        RequestPart handOff = Samples.request(1).nextHandOff();
        Links.add(task, handOff);
        assertNull(Links.take(new Object()));
        assertSame(handOff, Links.take(task));
        assertNull(Links.take(task));
    }

    @Test
    public void oneRequestMayHandATaskOffTwice() {
        RequestPart first = Samples.request(1).nextHandOff();
        RequestPart second = first.nextHandOff();
        Links.add(task, first);
        Links.add(task, second);
        assertSame(second, Links.take(task));
    }

    @Test
    public void aTaskThatWaitsForTwoRequestsBelongsToNeither() {
        Links.add(task, Samples.request(1));
        Links.add(task, Samples.request(2));
        assertNull(Links.take(task));
        Links.add(task, Samples.request(3));
        assertNull(Links.take(task));
    }
}
