package invoiceaggregator.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.store.Calls.Verdict;
import invoiceaggregator.store.Store;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.OptionalLong;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Call-back tokens, and what workers send to them. A token is the entry's id, signed with a key in
 * the store, so it needs no row of its own and holds on every node.
 */
public final class Callbacks {
  public static final String PATH = "/callbacks/";
  public static final int LARGEST_RESULT = 64 << 10;

  // A result is stored inside its entry, and sent inside an aggregate, which must stay readable.
  private static final int DEEPEST_RESULT = 50;
  private static final JsonFactory SHALLOW =
      new JsonFactoryBuilder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(DEEPEST_RESULT).build())
          .build();

  private final Store store;
  private final SecretKeySpec key;
  private final Runnable onAnswer;

  public Callbacks(Store store, Runnable onAnswer) {
    this.store = store;
    this.key = new SecretKeySpec(store.write(tx -> tx.controls().callbackKey()), "HmacSHA256");
    this.onAnswer = onAnswer;
  }

  String token(long entryId) {
    return signed("callback", entryId, 16);
  }

  /** Another store has entries with the same ids, so the id alone would not do. */
  String idempotencyKey(long entryId) {
    return signed("call", entryId, 8);
  }

  /** The entry that a token belongs to, if it is one of ours. */
  public OptionalLong entryOf(String token) {
    OptionalLong id = Ids.parseEntry(token.substring(0, Math.max(0, token.indexOf('.'))));
    return id.isPresent()
            && MessageDigest.isEqual(token.getBytes(UTF_8), token(id.getAsLong()).getBytes(UTF_8))
        ? id
        : OptionalLong.empty();
  }

  /** Takes a worker's result, and says whether it was the first answer for the entry. */
  public boolean succeeded(long entryId, @Nullable String result) {
    return record(entryId, Verdict.ACCEPTED, result);
  }

  /** Takes a worker's report that it has failed, which rejects the entry. */
  public boolean failed(long entryId, byte[] reason) {
    return record(
        entryId,
        Verdict.REFUSED,
        reason.length == 0 ? "no reason given" : PlainText.excerpt(new String(reason, UTF_8), 300));
  }

  private boolean record(long entryId, Verdict verdict, @Nullable String text) {
    boolean first = store.write(tx -> tx.calls().calledBack(entryId, verdict, text));
    onAnswer.run();
    return first;
  }

  /**
   * The JSON object in an answer, or null if it is empty.
   *
   * @throws IOException with what is wrong, if it is anything else
   */
  public static @Nullable String resultOf(byte[] body) throws IOException {
    if (body.length > LARGEST_RESULT) {
      throw new IOException("the result is over " + (LARGEST_RESULT >> 10) + " KB");
    }
    try (JsonParser in = SHALLOW.createParser(body)) {
      if (in.nextToken() == null) {
        return null;
      }
      in.skipChildren();
      return Json.object(body);
    } catch (StreamConstraintsException e) {
      throw new IOException(
          "the result is nested over "
              + DEEPEST_RESULT
              + " deep, or has an overlong name or number",
          e);
    } catch (IOException e) {
      throw new IOException("the result is not a JSON object", e);
    }
  }

  private String signed(String purpose, long entryId, int bytes) {
    try {
      Mac mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      byte[] signature = mac.doFinal((purpose + entryId).getBytes(US_ASCII));
      return Ids.entry(entryId) + "." + HexFormat.of().formatHex(signature, 0, bytes);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
