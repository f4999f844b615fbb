package dev.scsoutbox.internal.codec;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/**
 * A span, as it is stored with a message.
 *
 * @param traceId its trace's id
 * @param headers what the application's propagator makes of it
 */
public record TraceContext(String traceId, Map<String, String> headers) {

    /** The headers of W3C and B3 propagation. */
    private static final String[] PATTERNS = {"traceparent", "tracestate", "b3", "X-B3-*"};

    /** Whether a header that a message inherited would contradict this context. */
    public boolean replaces(String header) {
        return headers.containsKey(header) || PatternMatchUtils.simpleMatchIgnoreCase(PATTERNS, header);
    }

    /** Whether its headers say that nobody records this trace. */
    public boolean isUnsampled() {
        String w3c = headers.get("traceparent");
        if (w3c != null) {
            return w3c.endsWith("-00") || w3c.endsWith("-02");
        }
        return "0".equals(headers.get("X-B3-Sampled"))
                || headers.getOrDefault("b3", "").matches("\\w+-\\w+-0(-\\w+)?");
    }

    /** Returns null for anything malformed, since a bad trace must never keep a message from being published. */
    static @Nullable TraceContext fromJson(@Nullable Object json) {
        if (!(json instanceof Map<?, ?> fields)
                || !(fields.get("id") instanceof String id)
                || !id.matches("\\p{XDigit}{1,32}")
                || !(fields.get("headers") instanceof Map<?, ?> stored)) {
            return null;
        }
        Map<String, String> headers = new HashMap<>();
        stored.forEach((name, value) -> headers.put((String) name, String.valueOf(value)));
        return new TraceContext(id, headers);
    }
}
