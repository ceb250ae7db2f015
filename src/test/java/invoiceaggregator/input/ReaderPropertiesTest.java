package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReaderPropertiesTest {
  private static final int SEEDS = Integer.getInteger("input.seeds", 1000);
  private static final byte[] TROUBLE = Packed.bytes("\",;\n\r\0<>&{}[]:.-9eE\\£");

  @Test
  void entriesReadBackFromAnyDialect() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Dialects file = new Dialects(seed);
      try {
        assertThat(Read.of(file.write()).lines()).as("seed " + seed).isEqualTo(file.expected());
      } catch (RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
  }

  @Test
  void changedBytesGiveEntriesOrARejection() {
    int rejected = 0;
    for (int seed = 0; seed < 3 * SEEDS; seed++) {
      try {
        Read.of(damaged(seed));
      } catch (BadBatchException e) {
        assertThat(e.getMessage()).as("seed " + seed).startsWith("in").doesNotContain("\0");
        rejected++;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(rejected).isBetween(SEEDS / 10, 3 * SEEDS - SEEDS / 10);
  }

  private static byte[] damaged(int seed) {
    Random random = new Random(seed);
    return switch (seed % 8) {
      case 0 -> mutate(Packed.bytes(EInvoiceTest.cii("381")), random);
      // Damage to a zip rarely gets past its checksum, so the sheet is changed before it is packed.
      case 1 -> {
        String rows =
            Packed.row("Supplier", "Date", "Amount")
                + Packed.row(
                    "<c r='A2' t='s'><v>0</v></c>",
                    Packed.number(46095.5, Packed.DATE_STYLE),
                    1234.5678);
        yield Packed.workbook(
            "",
            "<si><t>A</t></si>",
            new String(mutate(Packed.bytes(rows), random), StandardCharsets.UTF_8));
      }
      default -> mutate(new Dialects(seed).write(), random);
    };
  }

  private static byte[] mutate(byte[] bytes, Random random) {
    for (int changes = 1 + random.nextInt(3); changes > 0 && bytes.length > 0; changes--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(8)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 ->
            System.arraycopy(
                bytes, at, bytes, random.nextInt(at + 1), Math.min(20, bytes.length - at));
        case 2, 3, 4 -> bytes[at] = (byte) random.nextInt(256);
        default -> bytes[at] = TROUBLE[random.nextInt(TROUBLE.length)];
      }
    }
    return bytes;
  }
}
