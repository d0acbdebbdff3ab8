package driver;

import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;

/** Has Rhino run a script that writes a web server's log, parses it and sums it up by page. */
public final class Scripting implements Workload {
    private static final String SOURCE = String.join(
        "\n", "var seed = 1, log = [], pages = {};",
        "function random(limit) { seed = seed * 16807 % 2147483647; return seed % limit; }",
        "for (var i = 0; i < 3000; i++) {",
        "  log.push('GET /shop/item' + random(200) + '?user=' + random(5000) + ' ' + random(900) + 'ms');",
        "}", "log.forEach(function (line) {",
        "  var parts = /^(\\w+) ([^?]+)\\?user=(\\d+) (\\d+)ms$/.exec(line);",
        "  var visits = pages[parts[2]] || (pages[parts[2]] = []);",
        "  visits.push({user: parseInt(parts[3], 10), time: Number(parts[4])});", "});",
        "var report = Object.keys(pages).sort().map(function (page) {",
        "  var visits = pages[page].sort(function (a, b) { return a.time - b.time; });",
        "  var total = visits.reduce(function (sum, visit) { return sum + visit.time; }, 0);",
        "  return {page: page.toUpperCase().split('/').pop(), total: total, slowest: visits.slice(-5)};",
        "});",
        "JSON.stringify(JSON.parse(JSON.stringify(report)).filter(function (row) { return row.total % 3; }));");

    private final Context context;
    private final Script script;

    private Scripting(Context context) {
        this.context = context;
        script = context.compileString(SOURCE, "report.js", 1, null);
    }

    public static void main(String[] arguments) throws Exception {
        try (Context context = Context.enter()) {
            Rounds.run(new Scripting(context), arguments[0]);
        }
    }

    @Override
    public long round() {
        Scriptable scope = context.initStandardObjects();
        return Context.toString(script.exec(context, scope)).hashCode();
    }
}
