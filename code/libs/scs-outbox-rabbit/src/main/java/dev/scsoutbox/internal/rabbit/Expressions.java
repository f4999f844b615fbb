package dev.scsoutbox.internal.rabbit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.binder.BinderExpressions;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.stream.binder.BinderHeaders;
import org.springframework.cloud.stream.binder.rabbit.RabbitExpressionEvaluatingInterceptor;
import org.springframework.cloud.stream.binder.rabbit.properties.RabbitProducerProperties;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ExpressionParser;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.integration.channel.NullChannel;
import org.springframework.integration.expression.ExpressionUtils;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/**
 * Evaluates a binding's routing key and delay at capture, where a direct send would: they may depend on the caller's
 * thread, or on a payload that is not yet converted. The results travel in headers that the binder never sends.
 */
final class Expressions {

    private static final String ROUTING_KEY = "amqp_outboxRoutingKey";
    private static final String DELAY = "amqp_outboxDelay";
    private static final String EARLY_ROUTING_KEY = RabbitExpressionEvaluatingInterceptor.ROUTING_KEY_HEADER;
    private static final String EARLY_DELAY = RabbitExpressionEvaluatingInterceptor.DELAY_HEADER;
    private static final int MAX_NAME_BYTES = 255;
    private static final ExpressionParser PARSER = new SpelExpressionParser();

    private final EvaluationContext context;
    private final @Nullable RabbitExpressionEvaluatingInterceptor early;
    private final @Nullable Expression routingKey;
    private final @Nullable Expression delay;

    Expressions(RabbitProducerProperties properties, boolean partitioned, BeanFactory beans) {
        Expression declaredKey = properties.getRoutingKeyExpression();
        Expression declaredDelay = properties.getDelayExpression();
        this.context = ExpressionUtils.createStandardEvaluationContext(beans);
        this.early = BinderExpressions.usesPayload(declaredKey) || BinderExpressions.usesPayload(declaredDelay)
                ? new RabbitExpressionEvaluatingInterceptor(declaredKey, declaredDelay, context)
                : null;
        String suffix = partitioned ? " + '-' + " + header(BinderHeaders.PARTITION_HEADER) : "";
        this.routingKey = declaredKey == null
                ? null
                : PARSER.parseExpression(
                        (early != null ? header(EARLY_ROUTING_KEY) : declaredKey.getExpressionString()) + suffix);
        this.delay =
                declaredDelay == null || early == null ? declaredDelay : PARSER.parseExpression(header(EARLY_DELAY));
    }

    /** Replaces the binding's expressions by ones that read the results from the headers. */
    void replaceIn(RabbitProducerProperties properties) {
        if (routingKey != null) {
            // The binder appends the partition to this expression's text, but the result has it already. The
            // conditional puts the appended text in a branch that is never taken.
            properties.setRoutingKeyExpression(PARSER.parseExpression("true ? " + header(ROUTING_KEY) + " : ''"));
        }
        if (delay != null) {
            properties.setDelayExpression(PARSER.parseExpression(header(DELAY)));
        }
    }

    Optional<UnaryOperator<Message<?>>> firstStep() {
        return Optional.ofNullable(early)
                .map(step -> message -> evaluating(() -> requireNonNull(step.preSend(message, new NullChannel()))));
    }

    Message<?> apply(Message<?> message) {
        if (routingKey == null && delay == null) {
            return message;
        }
        String key = evaluating(() ->
                routingKey == null ? "" : requireNonNullElse(routingKey.getValue(context, message, String.class), ""));

        return evaluating(() -> MessageBuilder.fromMessage(message)
                .setHeader(ROUTING_KEY, key)
                .setHeader(DELAY, delay == null ? null : delay.getValue(context, message, Long.class))
                .build());
    }

    /**
     * Evaluates the expressions for a message that lacks their results, because InditexTech's scs-outbox stored it or
     * its binding had no expression then.
     */
    Message<?> applyIfMissing(Message<?> message) {
        if (message.getHeaders().containsKey(ROUTING_KEY)) {
            return message;
        }
        boolean lacksEarly = !message.getHeaders().containsKey(EARLY_ROUTING_KEY)
                && !message.getHeaders().containsKey(EARLY_DELAY);
        return apply(firstStep()
                .filter(step -> lacksEarly)
                .<Message<?>>map(step -> step.apply(message))
                .orElse(message));
    }

    static boolean isResult(String header) {
        return header.equals(ROUTING_KEY) || header.equals(DELAY);
    }

    static void checkLength(String what, String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw SendFailure.refused(
                    "Its %s is longer than the %d bytes that AMQP allows.".formatted(what, MAX_NAME_BYTES));
        }
    }

    private static <T> T evaluating(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw SendFailure.of(
                    Hold.Reason.REFUSED, "The binding's routing-key-expression or delay-expression failed", e);
        }
    }

    private static String header(String name) {
        return "headers['" + name + "']";
    }
}
