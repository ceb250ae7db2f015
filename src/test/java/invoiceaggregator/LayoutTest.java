package invoiceaggregator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayoutTest {
  private static final String ROOT = "invoiceaggregator";

  /** A package may use those of its own level and of the levels before it. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("model"),
          List.of("input", "store"),
          List.of("work"),
          List.of("ingest", "service", "completion", "delivery"),
          List.of("operations"),
          List.of("console"),
          List.of("app"),
          List.of("cli"));

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(ROOT);

  @Test
  void packagesFormNoCycle() {
    slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void dependenciesPointTowardsTheModel() {
    assertThat(CODE.getPackage(ROOT).getSubpackages())
        .extracting(JavaPackage::getName)
        .containsExactlyInAnyOrder(packages(LEVELS));
    for (int level = 1; level < LEVELS.size(); level++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LEVELS.subList(0, level)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(List.of(LEVELS.get(level))))
          .check(CODE);
    }
  }

  @Test
  void modelAndInputKnowNeitherCamelNorTheStore() {
    noClasses()
        .that()
        .resideInAnyPackage(ROOT + ".model", ROOT + ".input")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.camel..", ROOT + ".store")
        .check(CODE);
  }

  @Test
  void onlyTheStoreRunsSql() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + ".store")
        // It binds the parameters of a route that reads a table of the user's.
        .and()
        .doNotHaveSimpleName("StagingQuery")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.sql\\.(Connection|DriverManager|\\w*Statement|ResultSet)")
        .check(CODE);
  }

  private static String[] packages(List<List<String>> levels) {
    return levels.stream()
        .flatMap(List::stream)
        .map(name -> ROOT + "." + name)
        .toArray(String[]::new);
  }
}
