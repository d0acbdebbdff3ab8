package e;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.apache.activemq.ActiveMQConnectionFactory;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws JMSException, InterruptedException {
        Connection connection =
            new ActiveMQConnectionFactory("vm://localhost?broker.persistent=false&broker.useJmx=false")
                .createConnection("user", "secret-password");
        connection.start();
        Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
        Queue queue = session.createQueue("orders");
        Message message = session.createTextMessage("secret-body");
        MessageProducer bound = session.createProducer(queue);
        MessageProducer free = session.createProducer(null);
        MessageConsumer consumer = session.createConsumer(queue);
        System.out.println(consumer.receiveNoWait());
        bound.send(message);
        bound.send(message, DeliveryMode.NON_PERSISTENT, 4, 0);
        free.send(queue, message);
        free.send(queue, message, DeliveryMode.NON_PERSISTENT, 4, 0);
        System.out.println(consumer.receive() != null && consumer.receive(60_000) != null);
        Semaphore handled = new Semaphore(0);
        consumer.setMessageListener(received -> CompletableFuture.runAsync(() -> handled.release()).join());
        handled.acquire(2);
        connection.close();
    }
}
