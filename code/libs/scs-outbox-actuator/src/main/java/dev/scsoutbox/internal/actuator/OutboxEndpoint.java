package dev.scsoutbox.internal.actuator;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OperationException;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.Replay;
import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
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

/** {@link OutboxOperations} over HTTP. Arguments arrive as text, so that a bad one can be named in the answer. */
@WebEndpoint(id = OutboxEndpoint.ID, defaultAccess = Access.READ_ONLY)
class OutboxEndpoint {

    static final String ID = "outbox";

    private static final Log logger = LogFactory.getLog(OutboxEndpoint.class);
    private static final String DEAD_LETTERS = "dead-letters";

    private final OutboxOperations all;
    private final Overview overview;

    OutboxEndpoint(OutboxOperations all, Overview overview) {
        this.all = all;
        this.overview = overview;
    }

    @ReadOperation
    WebEndpointResponse<Object> status(@Nullable String outbox) {
        return answer(() -> of(outbox).status());
    }

    @ReadOperation
    WebEndpointResponse<Object> list(
            @Selector String list,
            @Nullable String outbox,
            @Nullable String destination,
            @Nullable String after,
            @Nullable String limit) {
        Supplier<ListRequest> request =
                () -> new ListRequest(destination, after, Parse.number("limit", limit, ListRequest.FIRST.limit()));
        return answer(() -> switch (list) {
            case "outboxes" -> overview.all();
            case "held" -> of(outbox).held(request.get());
            case DEAD_LETTERS -> of(outbox).deadLetters(request.get());
            default -> null;
        });
    }

    @ReadOperation
    WebEndpointResponse<Object> message(@Selector String list, @Selector String id, @Nullable String outbox) {
        return answer(() -> list.equals("messages") ? of(outbox).message(id) : null);
    }

    /** Having arguments in its body makes Boot insist on a JSON content type, which a cross-site form can't send. */
    @WriteOperation
    WebEndpointResponse<Object> act(
            SecurityContext security,
            @Selector String action,
            @Nullable String outbox,
            @Nullable String id,
            @Nullable String destination,
            @Nullable String reason,
            @Nullable String from,
            @Nullable String to,
            @Nullable String newIds,
            @Nullable String after,
            @Nullable String dryRun) {
        Supplier<String> where = () -> Parse.required("destination", destination);
        return answer(() -> {
            OutboxOperations operations = of(outbox);
            if (action.equals("replay")) {
                Replay.Result result = operations.replay(new Replay(
                        where.get(),
                        Parse.time("from", from),
                        Parse.time("to", to),
                        Parse.flag("newIds", newIds, false),
                        after,
                        Parse.flag("dryRun", dryRun, true)));
                audit(security, action, outbox, where.get(), result.replayed());
                return result;
            }
            Integer count = switch (action) {
                case "retry" ->
                    Parse.isById(id, destination) ? one(id, operations::retry) : operations.retryAll(where.get());
                case "requeue" ->
                    Parse.isById(id, destination) ? one(id, operations::requeue) : operations.requeueAll(where.get());
                case "park" ->
                    one(id, held -> operations.park(held, requireNonNullElse(reason, "Parked by an operator")));
                case "release" -> operations.release(where.get());
                case "pause" -> operations.pause(where.get()) ? 1 : 0;
                case "resume" -> operations.resume(where.get());
                default -> null;
            };
            return count == null ? null : audit(security, action, outbox, id != null ? id : where.get(), count);
        });
    }

    @DeleteOperation
    WebEndpointResponse<Object> delete(
            SecurityContext security, @Selector String list, @Selector String id, @Nullable String outbox) {
        return answer(() -> list.equals(DEAD_LETTERS)
                ? audit(security, "delete", outbox, id, one(id, of(outbox)::deleteDeadLetter))
                : null);
    }

    private OutboxOperations of(@Nullable String outbox) {
        return outbox != null ? all.of(outbox) : all;
    }

    private static int one(@Nullable String id, Consumer<String> operation) {
        operation.accept(Parse.required("id", id));
        return 1;
    }

    private static Map<String, Integer> audit(
            SecurityContext security, String action, @Nullable String outbox, String subject, int count) {
        Principal principal = security.getPrincipal();
        logger.info("%s did %s on %s, with a count of %d"
                .formatted(
                        principal != null ? LogFormatUtils.formatValue(principal.getName(), true) : "An anonymous user",
                        action,
                        LogFormatUtils.formatValue(subject, -1, true)
                                + (outbox != null ? " in outbox " + LogFormatUtils.formatValue(outbox, true) : ""),
                        count));
        return Map.of("count", count);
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
                        case WRONG_STATE -> 409;
                    });
        }
    }
}
