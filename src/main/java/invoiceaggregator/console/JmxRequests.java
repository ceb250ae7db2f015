package invoiceaggregator.console;

import static java.util.stream.Collectors.joining;

import invoiceaggregator.console.ConsoleSettings.User;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.AttributeNotFoundException;
import javax.management.InstanceNotFoundException;
import javax.management.JMRuntimeException;
import javax.management.MBeanException;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.jolokia.json.JSONObject;
import org.jolokia.server.core.request.EmptyResponseException;
import org.jolokia.server.core.request.JolokiaExecRequest;
import org.jolokia.server.core.request.JolokiaListRequest;
import org.jolokia.server.core.request.JolokiaReadRequest;
import org.jolokia.server.core.request.JolokiaRequest;
import org.jolokia.server.core.request.NotChangedException;
import org.jolokia.server.core.util.HttpMethod;
import org.jolokia.server.core.util.RequestType;
import org.jolokia.service.jmx.LocalRequestHandler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one user's Jolokia requests, with the rules that a policy file cannot state. */
final class JmxRequests extends LocalRequestHandler {
  private static final Pattern ERROR_HANDLER =
      Pattern.compile("<errorHandler>.*?</errorHandler>", Pattern.DOTALL);
  private static final Logger LOG = LoggerFactory.getLogger(JmxRequests.class);

  private final User user;
  private final JolokiaPolicy policy;

  JmxRequests(User user, JolokiaPolicy policy) {
    super(1000);
    this.user = user;
    this.policy = policy;
  }

  @Override
  public <R extends JolokiaRequest> @Nullable Object handleRequest(
      R request, @Nullable Object previous)
      throws InstanceNotFoundException,
          AttributeNotFoundException,
          ReflectionException,
          MBeanException,
          NotChangedException,
          EmptyResponseException {
    // Jolokia would answer a pattern with the names of hidden MBeans too.
    if (request instanceof JolokiaReadRequest read
        && (read.getObjectName().isPattern() || policy.isObjectNameHidden(read.getObjectName()))) {
      throw new SecurityException("Read one of the listed MBeans, by its full name");
    }
    if (request instanceof JolokiaExecRequest && request.getHttpMethod() != HttpMethod.POST) {
      throw new SecurityException("Operations need POST");
    }
    // Jolokia does not ask its policy about these.
    if (request.getType() == RequestType.NOTIFICATION) {
      throw new SecurityException("Notifications are off");
    }
    Object result;
    try {
      result = super.handleRequest(request, previous);
    } catch (MBeanException | JMRuntimeException e) {
      // Camel's messages quote endpoint URIs.
      LOG.warn("A console request of {} failed", user.name(), e);
      throw new UnsupportedOperationException("That failed. The service's log has the cause.");
    }
    if (request instanceof JolokiaReadRequest read) {
      return read.isMultiAttributeMode() || !read.hasAttribute()
          ? Redaction.attributes(read.getObjectName(), (Map<?, ?>) result)
          : Redaction.attribute(read.getObjectName(), read.getAttributeName(), result);
    }
    if (request instanceof JolokiaExecRequest exec) {
      if (JolokiaPolicy.changes(exec.getOperation())) {
        LOG.info("{} called {} on {}", user.name(), exec.getOperation(), exec.getObjectName());
      }
      return result instanceof String xml ? drawable(Redaction.routes(xml)) : result;
    }
    if (request instanceof JolokiaListRequest list
        && list.getPath() == null
        && result instanceof JSONObject domains) {
      objects(domains)
          .forEach(
              (domain, mbeans) ->
                  objects(mbeans)
                      .forEach((keys, mbean) -> markOperations(domain + ":" + keys, mbean)));
    }
    return result;
  }

  /** Says in the list what the policy allows, so that Hawtio greys out the other buttons. */
  private void markOperations(String name, JSONObject mbean) {
    if (!(mbean.get("op") instanceof JSONObject operations)) {
      return;
    }
    ObjectName objectName;
    try {
      objectName = new ObjectName(name);
    } catch (MalformedObjectNameException notAnMBean) {
      return;
    }
    var bySignature = new JSONObject();
    operations.forEach(
        (operation, overloads) -> {
          for (Object each : overloads instanceof List<?> several ? several : List.of(overloads)) {
            if (each instanceof JSONObject overload
                && overload.get("args") instanceof List<?> arguments) {
              String signature =
                  arguments.stream()
                      .map(
                          argument ->
                              argument instanceof JSONObject described
                                  ? String.valueOf(described.get("type"))
                                  : "?")
                      .collect(joining(",", operation + "(", ")"));
              boolean allowed =
                  policy.isOperationAllowed(objectName, signature)
                      || policy.isOperationAllowed(objectName, operation);
              overload.put("canInvoke", allowed);
              var mark = new JSONObject();
              mark.put("canInvoke", allowed);
              bySignature.put(signature, mark);
            }
          }
        });
    mbean.put("opByString", bySignature);
  }

  /** The members that are objects; a request's depth limit turns the deeper ones into numbers. */
  private static Map<String, JSONObject> objects(JSONObject parent) {
    var objects = new HashMap<String, JSONObject>();
    parent.forEach(
        (key, value) -> {
          if (value instanceof JSONObject object) {
            objects.put(key, object);
          }
        });
    return objects;
  }

  /** Hawtio takes a route's error handler for a step before its start, and then draws nothing. */
  private static String drawable(String routes) {
    return ERROR_HANDLER
        .matcher(routes)
        .replaceAll(
            handler ->
                Matcher.quoteReplacement(
                    "<!-- " + handler.group().replaceAll("-(?=-)", "- ") + " -->"));
  }
}
