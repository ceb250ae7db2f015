package invoiceaggregator.input;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Objects;

/**
 * Delimited text.
 *
 * @param padded whether spaces stand between a delimiter and an opening quote
 */
record DelimitedTable(Content content, Charset charset, char delimiter, boolean padded)
    implements Table {
  private static final String USUAL_DELIMITERS = ",;\t|";

  /** Takes the delimiter under which the header makes most sense. */
  static DelimitedTable of(Content content, String head, InputSettings settings, Pass pass)
      throws IOException {
    Charset charset = settings.charset();
    if (charset == null) {
      charset = Text.charsetOf(content, pass);
    }
    String delimiters = Objects.requireNonNullElse(settings.delimiter(), USUAL_DELIMITERS);
    DelimitedTable best = null;
    int bestScore = -1;
    for (int i = 0; i < delimiters.length() && bestScore < HeaderSearch.FOUND; i++) {
      char delimiter = delimiters.charAt(i);
      boolean padded = delimiter > ' ' && head.contains(delimiter + " \"");
      DelimitedTable table = new DelimitedTable(content, charset, delimiter, padded);
      int score = table.headerScore(settings, pass);
      if (score > bestScore) {
        best = table;
        bestScore = score;
      }
    }
    return Objects.requireNonNull(best);
  }

  private int headerScore(InputSettings settings, Pass pass) throws IOException {
    HeaderSearch search = new HeaderSearch(this, settings);
    try (Rows rows = open(pass)) {
      search.find(rows);
    } catch (BadBatchException e) {
      // Quotes make no sense under a wrong delimiter. Under the right one, this comes up again.
    }
    return search.score();
  }

  @Override
  public Place place() {
    return content.place();
  }

  @Override
  public String format() {
    return "csv";
  }

  @Override
  public String description() {
    return "csv ("
        + charset
        + ", separated by "
        + (delimiter == '\t' ? "tabs" : "\"" + delimiter + "\"")
        + ")";
  }

  @Override
  public Rows open(Pass pass) throws IOException {
    return new DelimitedRows(this, pass);
  }
}
