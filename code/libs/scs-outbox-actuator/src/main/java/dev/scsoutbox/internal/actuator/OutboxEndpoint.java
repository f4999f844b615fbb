package dev.scsoutbox.internal.actuator;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.operations.Erasure;
import dev.scsoutbox.operations.OperationException;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.Replay;
import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.core.log.LogFormatUtils;

/** {@link OutboxOperations} over HTTP. */
@WebEndpoint(id = OutboxEndpoint.ID, defaultAccess = Access.READ_ONLY)
class OutboxEndpoint {

    static final String ID = "outbox";

    private static final Log logger = LogFactory.getLog(OutboxEndpoint.class);
    private static final String DEAD_LETTERS = "dead-letters";
    private static final int CONFLICT = 409;

    private final OutboxOperations all;
    private final Overview overview;

    OutboxEndpoint(OutboxOperations all, Overview overview) {
        this.all = all;
        this.overview = overview;
    }

    @ReadOperation
    WebEndpointResponse<Object> status(Request request) {
        return answer(() -> of(request.allowing()).status());
    }

    @ReadOperation
    WebEndpointResponse<Object> list(@Selector String path, Request request) {
        return answer(() -> switch (path) {
            case "outboxes" -> overview.all();
            case "state" -> verdict(request.allowing());
            case "scheduled" -> of(request).scheduled(request.list());
            case "held" -> of(request).held(request.list());
            case DEAD_LETTERS -> of(request).deadLetters(request.list());
            default -> null;
        });
    }

    @ReadOperation
    WebEndpointResponse<Object> message(@Selector String path, @Selector String item, Request request) {
        return answer(() -> path.equals("messages") ? of(request.allowing()).message(item) : null);
    }

    /**
     * Because this operation takes arguments from the request body, Boot insists on a JSON content type, which a
     * cross-site form can't send.
     */
    @WriteOperation
    WebEndpointResponse<Object> act(SecurityContext security, @Selector String path, Request request) {
        return write(security, path, () -> {
            Outcome outcome = switch (path) {
                case "retry" -> changes(request).retry(request);
                case "requeue" -> changes(request).requeue(request);
                case "park" -> changes(request).park(request);
                case "release" -> changes(request).release(request);
                case "pause" -> changes(request).pause(request);
                case "resume" -> changes(request).resume(request);
                default -> null;
            };
            if (outcome != null) {
                audit(security, path, request, request.optional("id"), outcome.count());
                return outcome;
            }
            return switch (path) {
                case "find" ->
                    of(request.allowing("destination", "key", "keyBase64")).find(request.key());
                case "erase" -> erase(security, request.allowing("destination", "key", "keyBase64", "dryRun"));
                case "replay" ->
                    replay(security, request.allowing("destination", "from", "to", "newIds", "after", "dryRun"));
                default -> null;
            };
        });
    }

    @DeleteOperation
    WebEndpointResponse<Object> delete(
            SecurityContext security, @Selector String path, @Selector String item, Request request) {
        return write(security, "delete", () -> {
            if (!path.equals(DEAD_LETTERS)) {
                return null;
            }
            Outcome outcome = changes(request.allowing()).delete(item);
            audit(security, "delete", request, item, outcome.count());
            return outcome;
        });
    }

    private Erasure erase(SecurityContext security, Request request) {
        boolean dryRun = request.flag("dryRun", true);
        Erasure erasure = of(request).erase(request.key(), dryRun);
        audit(security, "erase", request, null, dryRun ? 0 : erasure.archived() + erasure.dead());
        return erasure;
    }

    private Replay.Result replay(SecurityContext security, Request request) {
        Replay.Result result = of(request)
                .replay(new Replay(
                        request.required("destination"),
                        request.time("from"),
                        request.time("to"),
                        request.flag("newIds", false),
                        request.optional("after"),
                        request.flag("dryRun", true)));
        audit(security, "replay", request, null, result.replayed());
        return result;
    }

    private OutboxOperations of(Request request) {
        String outbox = request.optional("outbox");
        return outbox != null ? all.of(outbox) : all;
    }

    private Verdict verdict(Request request) {
        return overview.of(
                requireNonNullElse(request.optional("outbox"), all.outboxes().get(0)),
                of(request).status());
    }

    private Changes changes(Request request) {
        return new Changes(of(request), () -> verdict(request));
    }

    /** Logs who made a change. The line names the message's id, or the request's destination if {@code id} is null. */
    private static void audit(
            SecurityContext security, String action, Request request, @Nullable String id, long count) {
        String outbox = request.optional("outbox");
        logger.info("%s did %s on %s, with a count of %d"
                .formatted(
                        who(security),
                        action,
                        LogFormatUtils.formatValue(id != null ? id : request.required("destination"), -1, true)
                                + (outbox != null ? " in outbox " + LogFormatUtils.formatValue(outbox, true) : ""),
                        count));
    }

    private static String who(SecurityContext security) {
        Principal principal = security.getPrincipal();
        return principal != null ? LogFormatUtils.formatValue(principal.getName(), true) : "An anonymous user";
    }

    /** Also logs a change that fails, since one that is made in parts may have been made in part. */
    private static WebEndpointResponse<Object> write(
            SecurityContext security, String action, Supplier<@Nullable Object> work) {
        try {
            return answer(work);
        } catch (RuntimeException e) {
            logger.info("%s tried %s, which failed and may be partly done"
                    .formatted(who(security), LogFormatUtils.formatValue(action, true)));
            throw e;
        }
    }

    /** A null result stands for a path that doesn't exist. */
    private static WebEndpointResponse<Object> answer(Supplier<@Nullable Object> work) {
        try {
            Object result = work.get();
            return result != null
                    ? new WebEndpointResponse<>(result)
                    : new WebEndpointResponse<>(
                            Map.of("error", "There is no such operation."), WebEndpointResponse.STATUS_NOT_FOUND);
        } catch (OperationException e) {
            Map<String, @Nullable String> body = new LinkedHashMap<>();
            body.put("error", e.getMessage());
            body.put("argument", e.argument());
            return new WebEndpointResponse<>(
                    body,
                    switch (e.kind()) {
                        case BAD_ARGUMENT -> WebEndpointResponse.STATUS_BAD_REQUEST;
                        case UNKNOWN -> WebEndpointResponse.STATUS_NOT_FOUND;
                        case WRONG_STATE -> CONFLICT;
                    });
        }
    }
}
