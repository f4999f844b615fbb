package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.BinderExpressions;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold.Reason;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.stream.binder.kafka.KafkaExpressionEvaluatingInterceptor;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.integration.expression.ExpressionUtils;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/**
 * Evaluates a binding's key expression at capture, where a direct send would, and leaves the result in Kafka's key
 * header. The expression may depend on the caller's thread, and grouping needs the key that the record will have.
 */
final class MessageKeys {

    private static final String EARLY_KEY = KafkaExpressionEvaluatingInterceptor.MESSAGE_KEY_HEADER;

    private final @Nullable Expression expression;
    private final EvaluationContext evaluationContext;
    private final boolean early;

    MessageKeys(KafkaBinding binding, BeanFactory beanFactory) {
        this.expression = binding.extension().getMessageKeyExpression();
        this.evaluationContext = ExpressionUtils.createStandardEvaluationContext(beanFactory);
        this.early = !binding.output().properties().isUseNativeEncoding() && BinderExpressions.usesPayload(expression);
    }

    Optional<UnaryOperator<Message<?>>> firstStep() {
        return early ? Optional.of(message -> with(message, EARLY_KEY, evaluate(message))) : Optional.empty();
    }

    Message<?> apply(Message<?> message) {
        if (expression == null) {
            return message;
        }
        return with(message, KafkaHeaders.KEY, early ? message.getHeaders().get(EARLY_KEY) : evaluate(message));
    }

    /**
     * Gives its key to a message that InditexTech's scs-outbox stored. That library's first message of a binding can
     * lack the key that is evaluated before conversion, because the binding wasn't bound yet.
     */
    Message<?> adopt(Message<?> message) {
        boolean lacksKey = early && !message.getHeaders().containsKey(EARLY_KEY);
        return apply(lacksKey ? with(message, EARLY_KEY, evaluate(message)) : message);
    }

    private @Nullable Object evaluate(Message<?> message) {
        try {
            return requireNonNull(expression).getValue(evaluationContext, message);
        } catch (RuntimeException e) {
            throw SendFailure.of(Reason.REFUSED, "The binding's message-key-expression failed", e);
        }
    }

    private static Message<?> with(Message<?> message, String header, @Nullable Object value) {
        return MessageBuilder.fromMessage(message).setHeader(header, value).build();
    }
}
