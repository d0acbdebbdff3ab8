package driver;

import freemarker.cache.StringTemplateLoader;
import freemarker.template.Configuration;
import freemarker.template.TemplateException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** In a round, 32 threads render invoices with FreeMarker, as those of a web server would. */
public final class Render extends Crowd {
    private static final String[] GOODS = {"green tea", "salt & pepper", "rye <bread>", "olive oil", "figs"};
    private static final String INVOICE = String.join(
        "\n", "<#macro cell value><td>${value}</td></#macro>", "<h1>Invoice ${number?c}</h1><table>",
        "<#assign total = 0><#list items?sort_by('name') as item>",
        "<#assign total += item.count * item.price><tr class='${item?item_parity}'>",
        "<@cell item.name?capitalize/><@cell item.count/><@cell item.price?string('0.00')/>",
        "<#if item.count gt 5 && !item.name?starts_with('s')><@cell 'bulk'/></#if></tr>",
        "</#list></table><p>${total?string('#,##0.00')} for ${items?map(i -> i.name)?join(', ')}</p>");

    private final Configuration configuration = new Configuration(Configuration.VERSION_2_3_34);

    private Render() {
        super(32, 1_000);
        StringTemplateLoader templates = new StringTemplateLoader();
        templates.putTemplate("invoice.ftlh", INVOICE);
        configuration.setTemplateLoader(templates);
        configuration.setLocale(Locale.US);
    }

    public static void main(String[] arguments) throws Exception {
        new Render().run(arguments[0]);
    }

    @Override
    long answer(int number) throws IOException, TemplateException {
        Random random = new Random(number);
        List<Object> items = new ArrayList<>();
        for (int left = 5 + random.nextInt(40); left > 0; left--) {
            Map<String, Object> item = new HashMap<>();
            item.put("name", GOODS[random.nextInt(GOODS.length)]);
            item.put("count", 1 + random.nextInt(9));
            item.put("price", random.nextInt(5_000) / 100.0);
            items.add(item);
        }
        Map<String, Object> invoice = new HashMap<>();
        invoice.put("number", number);
        invoice.put("items", items);
        StringWriter page = new StringWriter();
        configuration.getTemplate("invoice.ftlh").process(invoice, page);
        return page.toString().hashCode();
    }
}
