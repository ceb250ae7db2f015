package invoiceaggregator.app;

import java.io.File;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFileEndpoint;

/**
 * Camel's file component, for folders of any name. Camel reads a percent sign, a question mark or
 * braces in an address as its own syntax however they are quoted, so they pass through it
 * disguised.
 */
final class FolderNames extends FileComponent {
  private static final Pattern SYNTAX = Pattern.compile("[%?{}]|@(?=@)");
  private static final Pattern DISGUISED = Pattern.compile("@@([0-9a-f]{2})");

  /** The folder as a placeholder's value. */
  static String forRoutes(Path folder) {
    return SYNTAX
        .matcher(folder.toString())
        .replaceAll(sign -> "@@" + HexFormat.of().toHexDigits((byte) sign.group().charAt(0)));
  }

  @Override
  protected GenericFileEndpoint<File> buildFileEndpoint(
      String uri, String folder, Map<String, Object> parameters) throws Exception {
    FileEndpoint endpoint = new WholeFiles(uri, this);
    endpoint.setConfiguration(super.buildFileEndpoint(uri, folder, parameters).getConfiguration());
    endpoint.setFile(new File(DISGUISED.matcher(folder).replaceAll(sign -> plain(sign.group(1)))));
    return endpoint;
  }

  private static String plain(String hex) {
    return Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(hex)));
  }
}
