package driver;

import com.puppycrawl.tools.checkstyle.Checker;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader;
import com.puppycrawl.tools.checkstyle.PropertiesExpander;
import com.puppycrawl.tools.checkstyle.api.CheckstyleException;
import java.io.File;
import java.util.List;
import java.util.Properties;

/** Checks a folder with Checkstyle's own sun_checks.xml. The checksum is the number of findings. */
public final class Audit implements Workload {
    private final Checker checker = new Checker();
    private final List<File> files;

    private Audit(List<File> files) throws CheckstyleException {
        this.files = files;
        checker.setModuleClassLoader(Checker.class.getClassLoader());
        checker.configure(
            ConfigurationLoader.loadConfiguration(Checker.class.getResource("/sun_checks.xml").toString(),
                                                  new PropertiesExpander(new Properties())));
    }

    public static void main(String[] arguments) throws Exception {
        Rounds.run(new Audit(Sources.under(arguments[1])), arguments[0]);
    }

    @Override
    public long round() throws CheckstyleException {
        return checker.process(files);
    }
}
