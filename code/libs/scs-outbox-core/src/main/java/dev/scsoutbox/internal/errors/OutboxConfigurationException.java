package dev.scsoutbox.internal.errors;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.log.LogFormatUtils;

/** The application is set up in a way that the outbox can't work with. Boot shows it as a failure analysis. */
public final class OutboxConfigurationException extends IllegalStateException implements ErrorText.Discreet {

    private final String problem;
    private final String cure;

    public OutboxConfigurationException(String problem, String cure) {
        this(problem, cure, null);
    }

    public OutboxConfigurationException(String problem, String cure, @Nullable Throwable cause) {
        super(problem + " " + cure, cause);
        this.problem = problem;
        this.cure = cure;
    }

    /** Throws unless a property, named without {@code scs-outbox.}, has an acceptable value. */
    public static void check(boolean valid, String property, @Nullable Object value, String expected) {
        if (!valid) {
            throw badValue(property, value, expected);
        }
    }

    public static OutboxConfigurationException badValue(String property, @Nullable Object value, String expected) {
        return new OutboxConfigurationException(
                "scs-outbox.%s can't be %s.".formatted(property, LogFormatUtils.formatValue(value, true)),
                "Set it to " + expected + ".");
    }

    FailureAnalysis toAnalysis() {
        return new FailureAnalysis(problem, cure, this);
    }
}
