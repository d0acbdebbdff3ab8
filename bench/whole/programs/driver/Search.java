package driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.QueryBuilder;

/** Indexes the comment lines of a folder's sources with Lucene. In a round, 64 threads search them. */
public final class Search extends Crowd {
    private static final String FIELD = "text";

    private final StandardAnalyzer analyzer = new StandardAnalyzer();
    private final List<String> lines = new ArrayList<>();
    private final IndexSearcher searcher;

    private Search(List<File> files) throws IOException {
        super(64, 2_000);
        for (File file : files) {
            for (String line : Files.readAllLines(file.toPath())) {
                if (line.startsWith("     * ") && line.length() > 40) {
                    lines.add(line.substring(7));
                }
            }
        }
        Directory index = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(analyzer))) {
            for (String line : lines) {
                Document document = new Document();
                document.add(new TextField(FIELD, line, Field.Store.YES));
                writer.addDocument(document);
            }
        }
        searcher = new IndexSearcher(DirectoryReader.open(index));
        // With a cache, later rounds would do less work.
        searcher.setQueryCache(null);
    }

    public static void main(String[] arguments) throws Exception {
        new Search(Sources.under(arguments[1])).run(arguments[0]);
    }

    @Override
    long answer(int number) throws IOException {
        long checksum = 0;
        Query query = query(number);
        if (query != null) {
            for (ScoreDoc hit : searcher.search(query, 3).scoreDocs) {
                checksum += searcher.doc(hit.doc).get(FIELD).hashCode();
            }
        }
        return checksum;
    }

    /** Makes a query from the start of an indexed line, or returns null if that has no word. */
    private Query query(int number) {
        String text = lines.get(new Random(number).nextInt(lines.size())).substring(0, 30);
        switch (number % 3) {
        case 0:
            return new QueryBuilder(analyzer).createBooleanQuery(FIELD, text);
        case 1:
            return new QueryBuilder(analyzer).createPhraseQuery(FIELD, text);
        default:
            return new PrefixQuery(new Term(FIELD, analyzer.normalize(FIELD, text.substring(0, 3))));
        }
    }
}
