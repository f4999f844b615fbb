package dev.scsoutbox.internal.errors;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Runs before Boot's analyzer of property binding failures, which would leave out the advice on what to do. */
@Order(Ordered.HIGHEST_PRECEDENCE)
class OutboxFailureAnalyzer extends AbstractFailureAnalyzer<OutboxConfigurationException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, OutboxConfigurationException cause) {
        return cause.toAnalysis();
    }
}
