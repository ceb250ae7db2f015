package invoiceaggregator.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long what is settled is kept.
 *
 * @param ids null for ever; otherwise at least as long as the details
 */
public record Retention(Duration details, @Nullable Duration ids) {}
