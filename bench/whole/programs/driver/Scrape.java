package driver;

import java.util.Random;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.safety.Safelist;

/** In a round, 32 threads parse, query and clean web pages with jsoup, as those of a crawler would. */
public final class Scrape extends Crowd {
    private Scrape() {
        super(32, 400);
    }

    public static void main(String[] arguments) throws Exception {
        new Scrape().run(arguments[0]);
    }

    @Override
    long answer(int number) {
        String page = page(new Random(number));
        Document document = Jsoup.parse(page);
        return document.select("tr:nth-child(odd) td.price, a[href$=7]").text().hashCode() +
            Jsoup.clean(page, Safelist.relaxed()).hashCode();
    }

    private static String page(Random random) {
        StringBuilder page = new StringBuilder("<!doctype html><title>Offers</title><table>");
        for (int left = 10 + random.nextInt(50); left > 0; left--) {
            page.append("<tr><td><a onclick='buy()' href='https://shop.example/")
                .append(random.nextInt(1_000));
            page.append("'>Salt &amp; <b>pepper</a><td class=price>").append(random.nextInt(5_000));
            page.append("&nbsp;&euro;<td><p>In stock<br><i>ships today</i><!-- offer -->");
        }
        return page.toString();
    }
}
