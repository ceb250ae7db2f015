package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Entry;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountsTest {
  private static String file(String... amounts) {
    return Arrays.stream(amounts)
        .map(amount -> "A|" + amount + "\n")
        .collect(Collectors.joining("", "Supplier|Amount\n", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      1,234.56      | 1234.56
      1.234,56      | 1234.56
      1 234,56      | 1234.56
      1'234.56      | 1234.56
      1,234,567     | 1234567.00
      1,23,456.70   | 123456.70
      0,125         | 0.125
      1234.567      | 1234.567
      .5            | 0.50
      (12.00)       | -12.00
      12.00-        | -12.00
      −12,00        | -12.00
      12.00 CR      | -12.00
      12.00 DR      | 12.00
      12,-          | 12.00
      +12           | 12.00
      -£1,200.00    | -1200.00 GBP
      £-5           | -5.00 GBP
      (£5.10)       | -5.10 GBP
      £25,000       | 25000.00 GBP
      £ -           | 0.00 GBP
      12,50 €       | 12.50 EUR
      CHF 1’234.50  | 1234.50 CHF
      $12 CAD       | 12.00 CAD
      JPY 500       | 500 JPY
      1.25000E+03   | 1250.00
      12345678901234567890123.45 | 12345678901234567890123.45
      """)
  void readsUsualSpellings(String typed, String expected) {
    assertThat(Read.of(file(typed)).lines()).containsExactly("A " + expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "16-Feb-11",
        "16.02.11",
        "1,23.45",
        "12 34",
        "1.2.3",
        "--5",
        "(5",
        "-5 CR",
        "5k",
        "5%",
        "10²",
        "丘5",
        "1.23457E+11",
        "1e9",
        "NaN",
        "-",
        "£5 EUR",
        "12 PCS",
        "123456789012345678901234567890123456789"
      })
  void rejectsTheRowRatherThanDropACharacter(String typed) {
    Entry entry = Read.of(file(typed)).entry(0);
    assertThat(entry.amount()).isNull();
    assertThat(entry.problem()).contains(typed);
    assertThat(entry.attributes().get("Amount")).isEqualTo(typed);
  }

  @Test
  void theLastRowCanSettleTheFirst() {
    assertThat(Read.of(file("1,234", "7", "0.50")).lines()).startsWith("A 1234.00");
    assertThat(Read.of(file("1,234", "7", "0,50")).lines()).startsWith("A 1.234");
  }

  @Test
  void anAmbiguousColumnAsksForTheSetting() {
    assertThat(Read.rejection(file("7", "1,234")))
        .contains("line 3", "\"1,234\"", "invoices.input.decimal-separator=point");
    assertThat(Read.of(file("1,234"), "decimal-separator=.").lines()).containsExactly("A 1234.00");
    assertThat(Read.of(file("1,234"), "decimal-separator=comma").lines())
        .containsExactly("A 1.234");
  }

  @Test
  void mixedSeparatorsAreNeverBothRead() {
    assertThat(Read.of(file("1.50", "2,50", "3.50")).lines())
        .containsExactly("A 1.50", "! A", "A 3.50");
    assertThat(Read.rejection(file("1.50", "2,50"))).contains("line 2", "line 3");
    assertThat(Read.rejection(file("1.50", "2,50", "3.50", "1,000"))).contains("decimal-separator");
  }

  @Test
  void aColumnOfDatesIsNoAmountColumn() {
    assertThat(Read.rejection(file(Collections.nCopies(5, "16-Feb-11").toArray(String[]::new))))
        .contains("holds no amounts", "invoices.input.columns.amount=");
  }

  @ParameterizedTest
  @CsvSource({"Debit,Credit", "Debit Amount,Credit Amount", "Soll,Haben", "Paid out,Paid in"})
  void aColumnOfCreditsIsSubtracted(String debit, String credit) {
    String file =
        "Payee;Ref;%s;%s\nA;1;1.200,50;\nB;2;0,00;1.000\nC;3;7;2\nTotal;;1.207,50;1.002\nD;4;;-5\nE;5;1;x\nF;6;;\n"
            .formatted(debit, credit);
    assertThat(Read.of(file).lines())
        .containsExactly("A 1 1200.50", "B 2 -1000.00", "C 3 5.00", "! D 4", "! E 5", "! F 6");
    assertThat(Read.of(file, "columns.amount=" + credit, "columns.credit=" + debit).lines())
        .startsWith("A 1 -1200.50", "B 2 1000.00");
  }

  @Test
  void unsignedCreditNotesAreRejectedUntilASettingSaysWhatTheyMean() {
    String file = "Supplier,Ref,Type,Amount\nA,1,Invoice,10\nA,2,Credit Note,3\n";
    assertThat(Read.of(file).lines()).containsExactly("A 1 10.00", "! A 2 3.00");
    assertThat(Read.of(file).entry(1).problem())
        .contains("no minus sign", "columns.debit-credit=Type");
    assertThat(Read.of(file, "columns.debit-credit=none").lines())
        .containsExactly("A 1 10.00", "A 2 3.00");
    assertThat(Read.of(file, "columns.debit-credit=Type").lines())
        .containsExactly("A 1 10.00", "A 2 -3.00");
    assertThat(Read.of(file.replace(",3", ",-3")).lines())
        .containsExactly("A 1 10.00", "A 2 -3.00");
  }

  @Test
  void poundsInTheHeadingSettleWholeThousands() {
    assertThat(Read.of("Supplier;Amount (£)\nA;25,000\n").lines())
        .containsExactly("A 25000.00 GBP");
    assertThat(Read.rejection("Supplier;Amount (£)\nA;25.000\n")).contains("ambiguous");
  }

  @Test
  void aDebitCreditColumnSignsTheAmount() {
    String file = "Supplier,Amount,D/C\nA,1,D\nB,2,C\nC,-3,C\nD,4,\nE,5,X\n";
    assertThat(Read.of(file).lines())
        .containsExactly("A 1.00", "B -2.00", "C -3.00", "D 4.00", "! E");
    assertThat(Read.of(file, "columns.debit-credit=none").lines()).contains("B 2.00", "E 5.00");
  }

  @Test
  void theCurrencyComesFromTheRowThenTheHeadingThenTheSetting() {
    assertThat(
            Read.of(
                    "Supplier,Amount,Currency\nA,1,usd\nB,€2,\nC,3,\nD,$4,AUD\nE,£5,EUR\nF,6,Dollars\n",
                    "currency=SEK")
                .lines())
        .containsExactly(
            "A 1.00 USD", "B 2.00 EUR", "C 3.00 SEK", "D 4.00 AUD", "! E 5.00", "! F 6.00");
    assertThat(Read.of("Supplier,Amount (£)\nA,1\n", "currency=SEK").lines())
        .containsExactly("A 1.00 GBP");
  }

  @Test
  void aConvertedAmountIsNotCountedInTheOriginalCurrency() {
    String file = "Supplier,Amount GBP,Currency\nA,1,USD\n";
    assertThat(Read.of(file).entry(0).problem()).contains("invoices.input.columns.currency=none");
    assertThat(Read.of(file, "columns.currency=none").lines()).containsExactly("A 1.00 GBP");
  }
}
