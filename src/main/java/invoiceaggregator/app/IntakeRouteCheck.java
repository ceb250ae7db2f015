package invoiceaggregator.app;

import invoiceaggregator.ingest.Intake;
import invoiceaggregator.model.SettingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.DelayDefinition;
import org.apache.camel.model.EndpointRequiredDefinition;
import org.apache.camel.model.IdempotentConsumerDefinition;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RecipientListDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.ThrottleDefinition;
import org.apache.camel.model.ToDynamicDefinition;
import org.jspecify.annotations.Nullable;

/** Refuses an edited intake route that could not keep the promise, and says what to use instead. */
final class IntakeRouteCheck {
  private static final String THREADS =
      "changes thread inside a slice. Put such steps in service.camel.yaml, which runs invoices.service.concurrency at a time";
  private static final Set<String> OTHER_THREAD =
      Set.of("threads", "resequence", "wireTap", "kamelet", "circuitBreaker");

  private final List<RouteDefinition> routes;
  private final Set<String> visited = new HashSet<>();
  private final List<AggregateDefinition> aggregates = new ArrayList<>();
  private boolean split;
  private boolean deduplicated;

  private IntakeRouteCheck(List<RouteDefinition> routes) {
    this.routes = routes;
  }

  /** Returns the route's aggregate step. */
  static AggregateDefinition check(List<RouteDefinition> routes) {
    IntakeRouteCheck check = new IntakeRouteCheck(routes);
    check.follow(Intake.ROUTE);
    if (check.aggregates.size() != 1) {
      throw new SettingException(
          "The route from direct:intake must have exactly one aggregate step; `init` writes the shipped one");
    }
    return check.aggregates.get(0);
  }

  static String plain(String uri) {
    return uri.replace("://", ":").replaceFirst("\\?.*", "");
  }

  private void follow(String uri) {
    if (visited.add(uri)) {
      for (RouteDefinition route : routes) {
        if (plain(route.getInput().getEndpointUri()).equals(uri)) {
          route.getOutputs().forEach(this::visit);
        }
      }
    }
  }

  private void visit(ProcessorDefinition<?> step) {
    refuseIf(
        OTHER_THREAD.contains(step.getShortName()) || isAsynchronous(step),
        step.getShortName(),
        THREADS);
    if (step instanceof AggregateDefinition aggregate) {
      visitAggregate(aggregate);
      return;
    }
    if (step instanceof SplitDefinition entries && !split) {
      split = true;
      refuseIf(
          !isBean(entries.getAggregationStrategy(), "entryEnded"),
          "split",
          "must keep aggregationStrategy: entryEnded");
      refuseIf(
          isOn(entries.getStopOnException()),
          "stopOnException",
          "would lose the entries behind a failed one, which is held anyway");
    } else if (step instanceof IdempotentConsumerDefinition consumer) {
      deduplicated = true;
      refuseIf(
          !isBean(consumer.getIdempotentRepository(), "entryRepository"),
          "idempotentConsumer",
          "must keep idempotentRepository: entryRepository");
    } else if (step instanceof EndpointRequiredDefinition to) {
      visitEndpoint(plain(to.getEndpointUri()));
    } else if (step instanceof ToDynamicDefinition to) {
      visitEndpoint(plain(to.getUri()));
    }
    step.getOutputs().forEach(this::visit);
  }

  private void visitEndpoint(String uri) {
    refuseIf(uri.startsWith("seda:"), "seda", THREADS);
    refuseIf(
        uri.startsWith("http"),
        "http",
        "would call out inside a transaction. Use invoices.service.url, or service.camel.yaml");
    follow(uri);
  }

  private void visitAggregate(AggregateDefinition step) {
    aggregates.add(step);
    refuseIf(
        !deduplicated,
        "aggregate",
        "must come after idempotentConsumer. To count look-alikes, set invoices.entry.on-conflict");
    refuseIf(
        !isBean(step.getAggregationRepository(), "groupRepository"),
        "aggregate",
        "must keep aggregationRepository: groupRepository");
    refuseIf(
        !isBean(step.getAggregationStrategy(), "nextEntry"),
        "aggregate",
        "must keep aggregationStrategy: nextEntry");
    refuseIf(!isOn(step.getOptimisticLocking()), "aggregate", "must keep optimisticLocking: true");
    refuseIf(
        step.getCompletionSize() != null || step.getCompletionSizeExpression() != null,
        "completionSize",
        "would seal outside the transaction. Set invoices.completion.size");
    refuseIf(
        step.getCompletionInterval() != null,
        "completionInterval",
        "would not survive a restart. Set invoices.completion.max-age or invoices.completion.schedule");
    refuseIf(
        step.getCompletionTimeoutExpression() != null || step.getCompletionTimeout() == null,
        "aggregate",
        "needs a fixed completionTimeout. Set invoices.completion.timeout, which may be off");
    refuseIf(
        step.getCompletionPredicate() != null
            || isOn(step.getCompletionFromBatchConsumer())
            || isOn(step.getCompletionOnNewCorrelationGroup()),
        "a completion predicate or batch completion",
        "would seal outside the transaction. Set invoices.completion.size, .max-age or .schedule");
    refuseIf(
        isOn(step.getForceCompletionOnStop()) || isOn(step.getCompleteAllOnStop()),
        "completion on stop",
        "is not needed, as groups stay open in the store. Use `flush` or `run --once`");
    refuseIf(
        isOn(step.getDiscardOnCompletionTimeout())
            || step.getCloseCorrelationKeyOnCompletion() != null,
        "discarding or closing a group",
        "would lose entries. Use a filter");
    refuseIf(
        step.getOutputs().stream()
            .anyMatch(
                output ->
                    output instanceof EndpointRequiredDefinition to
                        && !to.getEndpointUri().startsWith("log")),
        "an endpoint after aggregate",
        "would get only the timer's signal. To send aggregates, add a route from direct:deliver-NAME");
  }

  private static boolean isAsynchronous(ProcessorDefinition<?> step) {
    if (step instanceof SplitDefinition entries) {
      return isOn(entries.getParallelProcessing()) || entries.getExecutorService() != null;
    }
    if (step instanceof MulticastDefinition multicast) {
      return isOn(multicast.getParallelProcessing()) || multicast.getExecutorService() != null;
    }
    if (step instanceof RecipientListDefinition<?> list) {
      return isOn(list.getParallelProcessing()) || list.getExecutorService() != null;
    }
    // A delay is asynchronous unless it says otherwise.
    return (step instanceof DelayDefinition delay && !"false".equals(delay.getAsyncDelayed()))
        || (step instanceof ThrottleDefinition throttle && isOn(throttle.getAsyncDelayed()));
  }

  private static boolean isOn(@Nullable String option) {
    return option != null && !option.equalsIgnoreCase("false");
  }

  private static boolean isBean(@Nullable String reference, String name) {
    return reference != null && reference.replaceFirst("^#(bean:)?", "").equals(name);
  }

  private static void refuseIf(boolean wrong, String what, String why) {
    if (wrong) {
      throw new SettingException("In the intake route, " + what + " " + why + ".");
    }
  }
}
