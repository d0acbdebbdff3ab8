import java.io.File;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.scan.StandardJarScanner;

/** Serves a WAR in Tomcat, on a free port of the loopback address. */
public final class Server {
    private Server() {}

    public static void main(String[] arguments) throws LifecycleException {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.getHost().getAppBaseFile().mkdirs();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        tomcat.setAddDefaultWebXmlToWebapp(false);
        StandardContext context =
            (StandardContext)tomcat.addWebapp("", new File(arguments[0]).getAbsolutePath());
        ((StandardJarScanner)context.getJarScanner()).setScanClassPath(false);
        tomcat.start();
        System.out.println("Serving on port " + tomcat.getConnector().getLocalPort() + ".");
        tomcat.getServer().await();
    }
}
