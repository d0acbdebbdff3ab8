import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;

/** Deploys a WAR 20 times, asks it 5 times each, and prints how many of its class loaders stay behind. */
public final class Server {
    private Server() {}

    public static void main(String[] arguments) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.getHost();
        // Its housekeeping thread borrows an application's loader, and Tomcat may take that for a leak.
        tomcat.getEngine().setBackgroundProcessorDelay(-1);
        tomcat.start();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            loaders.add(deployOnce(tomcat, Path.of(arguments[0]).toAbsolutePath()));
        }
        // The JIT compiler's queue holds classes too, for seconds on a busy machine.
        for (int i = 0; i < 400 && !loaders.isEmpty(); i++) {
            System.gc();
            Thread.sleep(50);
            loaders.removeIf(loader -> loader.get() == null);
        }
        System.out.println(loaders.size());
        tomcat.stop();
    }

    private static WeakReference<ClassLoader> deployOnce(Tomcat tomcat, Path war) throws Exception {
        StandardContext context = new StandardContext();
        context.setPath("/app");
        context.setDocBase(war.toString());
        context.setUnpackWAR(false);
        // Tomcat would hide a leak by these repairs.
        context.setRenewThreadsWhenStoppingContext(false);
        context.setClearReferencesThreadLocals(false);
        context.setClearReferencesRmiTargets(false);
        context.addLifecycleListener(new Tomcat.FixContextListener());
        Tomcat.addServlet(context, "greeting", "web.Greeting").addMapping("/greeting");
        tomcat.getHost().addChild(context);
        URI address =
            URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/app/greeting");
        for (int i = 0; i < 5; i++) {
            try (InputStream answer = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
                if (!new String(answer.readAllBytes(), StandardCharsets.UTF_8).equals("hello")) {
                    throw new AssertionError();
                }
            }
        }
        WeakReference<ClassLoader> loader = new WeakReference<>(context.getLoader().getClassLoader());
        tomcat.getHost().removeChild(context);
        return loader;
    }
}
