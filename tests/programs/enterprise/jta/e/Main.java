package e;

import jakarta.transaction.RollbackException;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
        UserTransaction user = com.arjuna.ats.jta.UserTransaction.userTransaction();
        TransactionManager manager = com.arjuna.ats.jta.TransactionManager.transactionManager();
        user.begin();
        user.commit();
        manager.begin();
        manager.rollback();
        user.begin();
        user.setRollbackOnly();
        try {
            user.commit();
        } catch (RollbackException e) {
            System.out.println(e.getClass());
        }
    }
}
