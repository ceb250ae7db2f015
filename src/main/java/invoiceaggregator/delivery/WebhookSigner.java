package invoiceaggregator.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.SettingException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Adds the Standard Webhooks headers, signing the body as it is at this step. */
public final class WebhookSigner implements Processor {
  private static final String PREFIX = "whsec_";
  private static final int PART = 1 << 16;
  private static final String HMAC = "HmacSHA256";

  private final @Nullable SecretKeySpec key;
  private final Clock clock;

  public WebhookSigner(@Nullable String secret, Clock clock) {
    this.clock = clock;
    try {
      this.key = secret == null ? null : new SecretKeySpec(keyOf(secret), HMAC);
    } catch (IllegalArgumentException e) {
      throw new SettingException("invoices.delivery.http.secret must have base64 after " + PREFIX);
    }
  }

  private static byte[] keyOf(String secret) {
    return secret.startsWith(PREFIX)
        ? Base64.getDecoder().decode(secret.substring(PREFIX.length()))
        : secret.getBytes(UTF_8);
  }

  @Override
  public void process(Exchange exchange)
      throws IOException, GeneralSecurityException, InvalidPayloadException {
    Message message = exchange.getMessage();
    String id = message.getHeader("aggregateId", String.class);
    String timestamp = Long.toString(clock.instant().getEpochSecond());
    message.setHeader("webhook-id", id);
    message.setHeader("webhook-timestamp", timestamp);
    if (key == null) {
      return;
    }
    Mac mac = Mac.getInstance(HMAC);
    mac.init(key);
    mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
    if (message.getBody() instanceof File large) {
      try (InputStream in = Files.newInputStream(large.toPath())) {
        for (byte[] part = in.readNBytes(PART); part.length > 0; part = in.readNBytes(PART)) {
          mac.update(part);
        }
      }
    } else {
      // What is sent must be the very bytes that were signed.
      byte[] body = message.getMandatoryBody(byte[].class);
      message.setBody(body);
      mac.update(body);
    }
    message.setHeader(
        "webhook-signature", "v1," + Base64.getEncoder().encodeToString(mac.doFinal()));
  }
}
