package invoiceaggregator.model;

import org.jspecify.annotations.Nullable;

/**
 * An entry's place in its batch.
 *
 * @param ordinal the record's position among all records of the batch, from 0. Titles, headers and
 *     sheets that are not read count too, so that other settings give a row the same ordinal.
 * @param line where a person finds it, from 1; lines repeat across parts
 * @param part the sheet or archive member, where the batch has those
 */
public record Source(int ordinal, int line, @Nullable String part) {}
