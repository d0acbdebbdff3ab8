import java.io.File;
import java.util.Collections;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.launch.Framework;

/** Installs the bundles named in Felix, and runs app.Main from the last. */
public final class RunBundles {
    private RunBundles() {}

    public static void main(String[] files) throws Exception {
        Framework framework = new FrameworkFactory().newFramework(Collections.emptyMap());
        framework.start();
        try {
            Bundle bundle = null;
            for (String file : files) {
                bundle = framework.getBundleContext().installBundle(new File(file).toURI().toString());
                bundle.start();
            }
            bundle.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object)files);
        } finally {
            framework.stop();
        }
    }
}
