package e;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.hibernate.cfg.Configuration;

/** Makes a call with each trait that a view acts on, but for those of web requests. */
public final class Main {
    private static final String URL = "jdbc:h2:mem:books";
    private static final int REPEATS = 12;

    @Entity(name = "Book")
    public static class Book {
        @Id
        int id;

        public Book() {}
    }

    private Main() {}

    private static void findEach(EntityManager manager) {
        for (int id = 0; id < REPEATS; id++) {
            manager.find(Book.class, id);
        }
    }

    private static void runBatches() {
        try (java.sql.Connection database = DriverManager.getConnection(URL);
             Statement plain = database.createStatement();
             PreparedStatement prepared = database.prepareStatement("delete from Book where id < 0");
             CallableStatement callable = database.prepareCall("delete from Book where id > 0")) {
            for (int i = 0; i < REPEATS; i++) {
                plain.addBatch("delete from Book");
                plain.executeBatch();
                prepared.addBatch();
                prepared.executeBatch();
                callable.addBatch();
                callable.executeBatch();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static void handleOneMessage(EntityManager manager) throws JMSException, InterruptedException {
        Connection broker =
            new ActiveMQConnectionFactory("vm://localhost?broker.persistent=false&broker.useJmx=false")
                .createConnection();
        broker.start();
        Session session = broker.createSession(false, Session.AUTO_ACKNOWLEDGE);
        Queue queue = session.createQueue("orders");
        session.createProducer(queue).send(session.createMessage());
        Semaphore handled = new Semaphore(0);
        session.createConsumer(queue).setMessageListener(message -> {
            findEach(manager);
            CompletableFuture.runAsync(() -> runBatches()).join();
            handled.release();
        });
        handled.acquire();
        broker.close();
    }

    private static void leaveThreadBlocked() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Thread blocked = new Thread(() -> lock.lock());
        blocked.setDaemon(true);
        blocked.start();
        while (blocked.getState() != Thread.State.WAITING || !lock.hasQueuedThreads()) {
            Thread.sleep(1);
        }
    }

    public static void main(String[] arguments) throws IOException, JMSException, InterruptedException {
        EntityManagerFactory factory = new Configuration()
                                           .addAnnotatedClass(Book.class)
                                           .setProperty("hibernate.connection.url", URL)
                                           .setProperty("hibernate.hbm2ddl.auto", "create")
                                           .buildSessionFactory();
        handleOneMessage(factory.createEntityManager());
        factory.close();
        Files.writeString(Path.of("receipt"), "done");
        leaveThreadBlocked();
        System.out.println("done");
    }
}
