package invoiceaggregator.benchmark;

import invoiceaggregator.app.Shipped;
import invoiceaggregator.ingest.EntryMessages;
import invoiceaggregator.ingest.Intake;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.spi.OptimisticLockingAggregationRepository;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.service.ServiceSupport;

/**
 * Takes whether the routes are watched, and files. Sends each file as a slice through the shipped
 * intake route, whose beans keep nothing. Prints the seconds spent in the route, and the count and
 * total of what reached the aggregator. Reading the files is outside the clock.
 */
public final class RoutesAlone {
  private RoutesAlone() {}

  public static void main(String[] arguments) throws Exception {
    boolean watched = Boolean.parseBoolean(arguments[0]);
    Adder adder = new Adder();
    double seconds = 0;
    try (CamelContext camel = start(watched, adder);
        ProducerTemplate routes = camel.createProducerTemplate()) {
      for (String file : List.of(arguments).subList(1, arguments.length)) {
        List<EntryRecord> entries = Limits.read(Path.of(file), 1);
        long began = System.nanoTime();
        routes.sendBody(
            Intake.ROUTE,
            entries.stream()
                .map(record -> EntryMessages.of(camel, record, record.entry.companyId()))
                .iterator());
        seconds += Bench.secondsSince(began);
      }
    }
    System.out.println(seconds + " " + adder.count + " " + adder.total);
  }

  private static CamelContext start(boolean watched, Adder adder) throws Exception {
    CamelContext camel = new DefaultCamelContext();
    camel.setStreamCaching(false);
    if (!watched) {
      camel.disableJMX();
    }
    camel.getPropertiesComponent().addOverrideProperty("invoices.completion.timeout", "300000");
    Registry beans = camel.getRegistry();
    beans.bind("entryRepository", new AllNew());
    beans.bind("groupRepository", adder);
    for (String name : List.of("nextEntry", "entryEnded")) {
      beans.bind(name, (AggregationStrategy) (previous, entry) -> entry);
    }
    for (String name : List.of("awaitService", "sealDueGroups")) {
      beans.bind(name, (Processor) exchange -> {});
    }
    String route = "routes/intake.camel.yaml";
    PluginHelper.getRoutesLoader(camel)
        .loadRoutes(ResourceHelper.fromBytes(route, Shipped.read(route)));
    camel.start();
    if (!watched) {
      camel.getProcessor("collect", AggregateProcessor.class).setCompletionTimeout(0);
    }
    return camel;
  }

  private static final class AllNew extends ServiceSupport implements IdempotentRepository {
    @Override
    public boolean add(String key) {
      return true;
    }

    @Override
    public boolean contains(String key) {
      return false;
    }

    @Override
    public boolean remove(String key) {
      return false;
    }

    @Override
    public boolean confirm(String key) {
      return true;
    }

    @Override
    public void clear() {}
  }

  private static final class Adder implements OptimisticLockingAggregationRepository {
    long count;
    BigDecimal total = BigDecimal.ZERO;

    @Override
    public Exchange add(CamelContext camel, String key, Exchange old, Exchange entry) {
      return add(camel, key, entry);
    }

    @Override
    public Exchange add(CamelContext camel, String key, Exchange entry) {
      count++;
      total = total.add(((Entry) entry.getIn().getBody()).money());
      return null;
    }

    @Override
    public Exchange get(CamelContext camel, String key) {
      return null;
    }

    @Override
    public void remove(CamelContext camel, String key, Exchange group) {}

    @Override
    public void confirm(CamelContext camel, String exchangeId) {}

    @Override
    public Set<String> getKeys() {
      return Set.of();
    }
  }
}
