package e;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws MessagingException {
        GreenMail server = new GreenMail(new ServerSetup[] {new ServerSetup(0, "127.0.0.1", "smtp"),
                                                            new ServerSetup(0, "127.0.0.1", "imap")});
        server.start();
        server.setUser("to@example.org", "to", "secret-password");
        Session session = server.getSmtp().createSession();
        Message message = new MimeMessage(session);
        message.setHeader("From", "from@example.org");
        message.setHeader("To", "to@example.org");
        message.setText("secret-body");
        Transport.send(message);
        try (Transport transport = session.getTransport("smtp"); Store store = session.getStore("imap")) {
            transport.connect();
            transport.sendMessage(message, message.getAllRecipients());
            server.waitForIncomingEmail(60_000, 2);
            store.connect("127.0.0.1", server.getImap().getPort(), "to", "secret-password");
            Folder inbox = store.getFolder("INBOX");
            inbox.open(Folder.READ_ONLY);
            System.out.println(inbox.getMessageCount());
        }
        server.stop();
    }
}
