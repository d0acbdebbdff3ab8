package prfruntime.layer.naming;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class JndiHandlerTest {
    private final JndiHandler handler = new JndiHandler((word, receiver) -> word.equals("orders"));

    @Test
    public void standardAndSpelledSegmentsStay() {
        assertEquals("java:comp/env/jdbc/orders/{id}", handler.mask("java:comp/env/jdbc/orders/alice", null));
        assertEquals("/ejb/UserTransaction/ldap", handler.mask("/ejb/UserTransaction/ldap", null));
    }

    @Test
    public void aUrlKeepsAtMostItsScheme() {
        assertEquals("ldaps://...", handler.mask("ldaps://user:secret@host/orders", null));
        assertEquals("{id}://...", handler.mask("secret://orders", null));
    }
}
