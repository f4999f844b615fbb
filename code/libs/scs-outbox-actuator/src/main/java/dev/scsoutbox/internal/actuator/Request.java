package dev.scsoutbox.internal.actuator;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.operations.OperationException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.StringUtils;

/** A call's arguments. They arrive as text, so that a bad one can be named in the answer. */
final class Request {

    private final Map<String, Object> arguments;

    private Request(Map<String, Object> arguments) {
        this.arguments = arguments;
    }

    /**
     * Hands the endpoint's operations all their arguments as one {@code request}. Boot would pass only those that a method declares, and a
     * mistyped {@code dryRun} would go unnoticed.
     */
    static final class Collector implements OperationInvokerAdvisor {

        @Override
        public OperationInvoker apply(
                EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
            if (!endpoint.equals(EndpointId.of(OutboxEndpoint.ID))) {
                return invoker;
            }
            return context -> {
                Map<String, Object> given = new HashMap<>(context.getArguments());
                // Selectors are part of the path. Names such as _csrf belong to frameworks.
                given.keySet().removeIf(name -> name.equals("path") || name.equals("item") || name.startsWith("_"));
                Map<String, Object> all = new HashMap<>(context.getArguments());
                all.put("request", new Request(given));
                return invoker.invoke(
                        new InvocationContext(requireNonNull(context.resolveArgument(SecurityContext.class)), all));
            };
        }
    }

    /** Throws if the request has any argument other than these and {@code outbox}. */
    Request allowing(String... names) {
        List<String> allowed =
                Stream.concat(Stream.of(names), Stream.of("outbox")).toList();
        arguments.keySet().stream()
                .filter(name -> !allowed.contains(name))
                .findAny()
                .ifPresent(name -> {
                    throw OperationException.badArgument(
                            StringUtils.truncate(name), "left out. This call takes " + String.join(", ", allowed));
                });
        return this;
    }

    @Nullable
    String optional(String name) {
        Object value = arguments.get(name);
        if (value instanceof Collection<?>) {
            throw OperationException.badArgument(name, "given once");
        }
        return value != null ? value.toString() : null;
    }

    String required(String name) {
        String value = optional(name);
        if (value == null) {
            throw OperationException.badArgument(name, "given");
        }
        return value;
    }

    /**
     * Returns whether the request has the first of two alternative arguments. Throws unless it has exactly one of them.
     */
    boolean hasFirstOf(String first, String second) {
        if ((optional(first) == null) == (optional(second) == null)) {
            throw OperationException.badArgument(first, "given, or else " + second + ", but not both");
        }
        return optional(first) != null;
    }

    boolean flag(String name, boolean byDefault) {
        return !StringUtils.hasText(optional(name))
                ? byDefault
                : convert(
                        name,
                        text -> Boolean.TRUE.equals(
                                DefaultConversionService.getSharedInstance().convert(text, Boolean.class)),
                        "true or false");
    }

    Instant time(String name) {
        return convert(
                name,
                text -> OffsetDateTime.parse(text).toInstant(),
                "a time with an offset, such as 2030-01-31T09:00:00Z; one without is ambiguous");
    }

    ListRequest list() {
        allowing("destination", "after", "limit");
        return new ListRequest(
                optional("destination"),
                optional("after"),
                optional("limit") == null ? ListRequest.FIRST.limit() : convert("limit", Integer::valueOf, "a number"));
    }

    MessageKey key() {
        return hasFirstOf("key", "keyBase64")
                ? MessageKey.of(required("destination"), required("key"))
                : new MessageKey(required("destination"), convert("keyBase64", Base64.getDecoder()::decode, "Base64"));
    }

    private <T> T convert(String name, Function<String, T> parser, String expected) {
        String value = required(name).strip();
        try {
            return parser.apply(value);
        } catch (RuntimeException e) {
            throw OperationException.badArgument(name, expected);
        }
    }
}
