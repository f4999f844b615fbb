package dev.scsoutbox.internal.trace;

import dev.scsoutbox.internal.codec.TraceContext;
import org.jspecify.annotations.Nullable;

/** Carries a trace from a send to its publication. */
public interface MessageTracer {

    /** Begins a child of the caller's span. */
    Span capture(String binding, String destination);

    /** Begins a child of the span whose context was stored. */
    Span publish(String id, String binding, String destination, TraceContext stored);

    /** A span that is under way. */
    interface Span {

        /** Null if the application has chosen not to trace it. */
        @Nullable
        TraceContext context();

        void end(@Nullable Throwable failure);
    }
}
