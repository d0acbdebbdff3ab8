package driver;

import com.github.javaparser.StaticJavaParser;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.expr.MethodCallExpr;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** Parses a folder's sources with JavaParser, finds their calls and prints them again. */
public final class Reprint implements Workload {
    private final List<File> files;

    private Reprint(List<File> files) {
        this.files = files;
    }

    public static void main(String[] arguments) throws Exception {
        Rounds.run(new Reprint(Sources.under(arguments[1])), arguments[0]);
    }

    @Override
    public long round() throws IOException {
        long checksum = 0;
        for (File file : files) {
            CompilationUnit unit = StaticJavaParser.parse(file);
            checksum += unit.findAll(MethodCallExpr.class).size() + unit.toString().hashCode();
        }
        return checksum;
    }
}
