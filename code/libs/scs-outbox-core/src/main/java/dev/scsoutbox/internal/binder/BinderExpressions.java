package dev.scsoutbox.internal.binder;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.Expression;

/** What the Kafka and RabbitMQ binders have in common about a binding's expressions. */
public final class BinderExpressions {

    private static final Pattern PAYLOAD = Pattern.compile("payload|#root|#this");

    private BinderExpressions() {}

    /** The binders' own test for an expression that they evaluate ahead of the channel's interceptors. */
    public static boolean usesPayload(@Nullable Expression expression) {
        return expression != null
                && PAYLOAD.matcher(expression.getExpressionString()).find();
    }
}
