package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Entry;
import invoiceaggregator.model.InvoiceNumbers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that reading a batch gives. */
record Read(Survey survey, List<Entry> entries) {
  /** Reads text as UTF-8, with settings written as {@code key=value}. */
  static Read of(String text, String... settings) {
    return of(text.getBytes(StandardCharsets.UTF_8), settings);
  }

  static Read of(byte[] bytes, String... settings) {
    return prefix(bytes, bytes.length, settings);
  }

  static Read prefix(byte[] bytes, long length, String... settings) {
    try {
      Path file = Files.createTempFile("batch", null);
      try {
        Files.write(file, bytes);
        return of(Survey.of(new BatchFile(file, length, "in"), settings(settings)));
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Also checks what holds for every batch that passes its survey. */
  private static Read of(Survey survey) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (EntryReader reader = survey.open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        entries.add(entry);
      }
    } catch (BadBatchException e) {
      throw new AssertionError("Rejected after the survey", e);
    }
    assertThat(entries).hasSize(survey.entries());
    assertThat(entries.stream().map(entry -> entry.source().ordinal()).toList())
        .isSorted()
        .doesNotHaveDuplicates();
    boolean anonymous = false;
    for (Entry entry : entries) {
      assertThat(
              entry
                  .toString()
                  .codePoints()
                  .anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE))
          .isFalse();
      if (entry.problem() == null) {
        assertThat(entry.companyId()).isNotEmpty();
        assertThat(entry.amount()).isNotNull();
        anonymous |=
            entry.invoiceDate() == null && InvoiceNumbers.number(entry.invoiceId()) == null;
      }
    }
    assertThat(survey.hasAnonymousEntries()).isEqualTo(anonymous);
    return new Read(survey, entries);
  }

  static InputSettings settings(String... settings) {
    return new InputSettings(
        Arrays.stream(settings)
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }

  /** The message with which a batch is rejected. */
  static String rejection(String text, String... settings) {
    return rejection(text.getBytes(StandardCharsets.UTF_8), settings);
  }

  static String rejection(byte[] bytes, String... settings) {
    try {
      throw new AssertionError("Not rejected: " + of(bytes, settings).lines());
    } catch (BadBatchException e) {
      return e.getMessage();
    }
  }

  /** Each entry in short: the fields that it has, and "!" if it is rejected. */
  List<String> lines() {
    return entries.stream()
        .map(
            entry ->
                Stream.of(
                        entry.problem() == null ? "" : "!",
                        entry.companyId(),
                        entry.invoiceId(),
                        entry.invoiceDate(),
                        entry.amount() == null ? "" : entry.amount().toPlainString(),
                        entry.currency().replace("XXX", ""))
                    .filter(part -> part != null && !part.isEmpty())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  Entry entry(int index) {
    return entries.get(index);
  }

  String warnings() {
    return String.join("\n", survey.warnings());
  }
}
