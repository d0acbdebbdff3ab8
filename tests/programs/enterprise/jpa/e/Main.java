package e;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

public final class Main {
    @Entity(name = "Book")
    public static class Book {
        @Id
        int id = 1;
        String title = "secret-title";

        public Book() {}
    }

    private Main() {}

    public static void main(String[] arguments) {
        SessionFactory factory = new Configuration()
                                     .addAnnotatedClass(Book.class)
                                     .setProperty("hibernate.connection.url", "jdbc:h2:mem:books")
                                     .setProperty("hibernate.hbm2ddl.auto", "create")
                                     .buildSessionFactory();
        EntityManager manager = factory.createEntityManager();
        Book book = new Book();
        manager.getTransaction().begin();
        manager.persist(book);
        manager.flush();
        manager.lock(book, LockModeType.PESSIMISTIC_WRITE);
        manager.refresh(book);
        manager.getTransaction().commit();
        manager.clear();
        System.out.println(manager.contains(book) + " " + (manager.find(Book.class, 1) != null));
        manager.getTransaction().begin();
        manager.remove(manager.merge(manager.getReference(Book.class, 1)));
        System.out.println(
            manager.createQuery("delete from Book where title = 'secret-literal'").executeUpdate());
        manager.getTransaction().rollback();
        // Through the vendor's own interface.
        Session session = factory.openSession();
        System.out.println(session.createQuery("from Book", Book.class).getResultList().size());
        factory.close();
    }
}
