package invoiceaggregator.console;

import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** Tells a request that another site's page made from one of ours, or a script's. */
final class CrossSite {
  private final @Nullable String publicOrigin;

  CrossSite(@Nullable String publicUrl) {
    // Browsers leave a default port out of Origin.
    publicOrigin =
        publicUrl == null
            ? null
            : publicUrl.replaceFirst("^(http:.*):80$|^(https:.*):443$", "$1$2");
  }

  void refuse(HttpServletRequest request) {
    if (!isOurs(request)) {
      throw new Refusal(
          403,
          "Requests from other sites are refused. Behind a proxy, set invoices.console.public-url.");
    }
  }

  private boolean isOurs(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return site.equals("same-origin") || site.equals("none");
    }
    // Over plain HTTP to another machine, browsers send only Origin. Scripts send neither.
    String origin = request.getHeader("Origin");
    return origin == null
        || origin.equalsIgnoreCase(publicOrigin)
        || origin.equalsIgnoreCase(request.getScheme() + "://" + request.getHeader("Host"));
  }
}
