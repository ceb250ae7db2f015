package invoiceaggregator.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/**
 * Other programs that do the same job. Their folder's {@code time-peer NAME WORKDIR} reads
 * WORKDIR/in, checks the output against WORKDIR/expected.json, and prints its times as name=value.
 */
final class Peers {
  private static final Pattern FIGURE = Pattern.compile("(\\w+)=([\\d.]+)");

  private final Bench bench;
  private final Path copy;

  /** The peers are built in their folder, so they get a copy of it. */
  Peers(Bench bench, Path folder) throws Exception {
    this.bench = bench;
    copy = bench.newFolder();
    bench.execute(new ProcessBuilder("cp", "-R", folder + "/.", copy.toString()));
    bench.execute(new ProcessBuilder("chmod", "-R", "u+w", copy.toString()));
  }

  Timing time(String peer, Input input) throws Exception {
    Path work = bench.newFolder();
    input.linkInto(work.resolve("in"));
    ObjectMapper json = new ObjectMapper();
    ObjectNode expected = json.createObjectNode();
    input
        .expected()
        .forEach(
            (company, sum) ->
                expected
                    .putObject(company)
                    .put("count", sum.count())
                    .put("total", sum.total().toPlainString()));
    json.writeValue(work.resolve("expected.json").toFile(), expected);

    var timePeer = new ProcessBuilder(copy.resolve("time-peer").toString(), peer, work.toString());
    // The same disk as ours.
    timePeer.environment().put("TMPDIR", work.toString());
    bench.quietDisk();
    Map<String, Double> figures =
        FIGURE
            .matcher(bench.execute(timePeer))
            .results()
            .collect(
                Collectors.toMap(found -> found.group(1), found -> Double.valueOf(found.group(2))));
    FileUtils.deleteDirectory(work.toFile());
    return new Timing(
        input.sum().count(),
        figures.get("ingest_seconds"),
        figures.get("end_to_end_seconds") - figures.get("idle_seconds"));
  }
}
