package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import invoiceaggregator.model.SettingException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** The password that is made at first start. */
public final class ConsolePassword {
  private ConsolePassword() {}

  /**
   * Returns the password in the file, making both if need be. Nodes that start together take turns
   * by a file lock; that lock belongs to the whole process, so threads take turns here.
   */
  public static synchronized String readOrCreate(Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      try (var channel = FileChannel.open(file, Set.of(CREATE, READ, WRITE), ownerOnly(file))) {
        channel.lock();
        String password =
            new String(Channels.newInputStream(channel).readAllBytes(), UTF_8).strip();
        if (password.isEmpty()) {
          password = Secrets.random();
          Channels.newOutputStream(channel.truncate(0)).write((password + "\n").getBytes(UTF_8));
          channel.force(true);
        }
        return password;
      }
    } catch (IOException e) {
      throw new SettingException(
          "Cannot keep the console password in "
              + file
              + " ("
              + e
              + "). Make it writable, or set invoices.console.password.");
    }
  }

  private static FileAttribute<?>[] ownerOnly(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
        }
        : new FileAttribute<?>[0];
  }
}
