package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private static final String HEADER = "Supplier,Amount,Note\n";

  @Test
  void aRow() {
    String longest = "x".repeat(Limits.ROW_CHARACTERS - 4);
    assertThat(Read.of(HEADER + "A,1," + longest + "\n").lines()).containsExactly("A 1.00");
    String tooLong = longest + "xxxxx";
    for (Object file :
        List.of(
            HEADER + "A,1," + tooLong,
            HEADER + "A,1,\"" + tooLong.repeat(3),
            "{\"companyId\":\"A\",\"amount\":1,\"note\":\"" + tooLong + "\"}",
            "<a><supplier>A</supplier><amount>1</amount><note>" + tooLong + "</note></a>",
            Packed.xlsx(Packed.row(tooLong)))) {
      assertThat(Read.rejection(Packed.bytes(file)))
          .contains("limit")
          .containsPattern("1,?000,?000");
    }
  }

  @Test
  void columns() {
    assertThat(Read.rejection(HEADER + "x,".repeat(Limits.COLUMNS + 1)))
        .contains("line 2", "2,000 columns");
  }

  @Test
  void nesting() {
    assertThat(Read.rejection("[".repeat(100_000))).contains("limit", "nesting");
    assertThat(Read.rejection("<a>".repeat(100_000))).contains("64 levels of nesting");
  }

  @Test
  void names() {
    String attributes =
        IntStream.range(0, 20_000)
            .mapToObj(i -> "<a k" + i + "=''/>")
            .collect(Collectors.joining());
    assertThat(Read.rejection(EInvoiceTest.ubl("Invoice", "380", "", attributes)))
        .contains("10,000 different names");
    assertThat(
            Read.rejection(
                IntStream.range(0, 20_000)
                    .mapToObj(i -> "{\"k" + i + "\":1}")
                    .collect(Collectors.joining())))
        .contains("10,000 different names");
  }

  @Test
  void markup() {
    assertThat(Read.rejection("<" + "a".repeat(Limits.MARKUP_BYTES + 100_000)))
        .contains("one XML tag");
  }

  @Test
  void unpackedSize() {
    byte[] zeros = new byte[101_000_000];
    assertThat(Read.rejection(Packed.gzip(zeros))).contains("100,000,000 unpacked bytes");
    assertThat(Read.rejection(Packed.zip("a", zeros))).contains("100,000,000 unpacked bytes");
  }

  @Test
  void archivesInArchives() {
    byte[] packed = Packed.gzip(Packed.gzip(Packed.gzip(HEADER + "A,1,\n")));
    assertThat(Read.of(packed).entries()).hasSize(1);
    assertThat(Read.rejection(Packed.gzip(packed))).contains("3 archives inside one another");
  }
}
