package invoiceaggregator.simulation;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import invoiceaggregator.simulation.Schedule.CommitFault;
import invoiceaggregator.simulation.checker.Checker;
import org.junit.jupiter.api.Test;

class SimulationTest {
  @Test
  void threeDozenSchedulesKeepThePromise() throws Exception {
    Simulation simulation = new Simulation(System.out);

    simulation.run(1, 36, Simulation.SIDE_BY_SIDE);

    assertThat(simulation.failures).as("by seed; repeat one with simulation/run 1 SEED").isEmpty();
    assertThat(CommitFault.values())
        .allSatisfy(
            fault -> assertThat(simulation.coverage.of(fault)).as("%s", fault).isNotEmpty());
    assertThat(simulation.coverage.of("Sinks")).containsOnlyKeys("FILE", "HTTP", "DATABASE");
    assertThat(simulation.coverage.of("Completed by"))
        .containsOnlyKeys("timeout", "size", "max-age", "schedule", "flush");
    assertThat(simulation.coverage.of("Steps"))
        .containsKeys(
            "FILE", "POST", "TABLE", "Release", "Release to replace", "Dismiss", "Withdraw")
        .containsKeys("Retry", "Redeliver", "Reprocess", "Pause", "ClockJump", "ClockJump back");
  }

  @Test
  void aSeedAlwaysGivesTheSameSchedule() {
    assertThat(Draw.of(7)).isEqualTo(Draw.of(7));
    assertThat(Draw.of(7).rounds()).isNotEqualTo(Draw.of(8).rounds());
  }

  @Test
  void theCheckerUsesNothingOfTheProduct() {
    String checker = Checker.class.getPackageName();
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(checker, "java..", "com.fasterxml.jackson..")
        .check(new ClassFileImporter().importPackages(checker));
  }
}
