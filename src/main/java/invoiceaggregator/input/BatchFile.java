package invoiceaggregator.input;

import java.nio.file.Path;

/**
 * The bytes of a batch.
 *
 * @param path where they are; its name means nothing
 * @param length how many of them to read, since the file may still grow
 * @param name what the user calls the file, for messages
 */
public record BatchFile(Path path, long length, String name) {}
