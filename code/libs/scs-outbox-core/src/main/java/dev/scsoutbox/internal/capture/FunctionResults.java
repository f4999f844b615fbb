package dev.scsoutbox.internal.capture;

import java.util.List;
import org.springframework.cloud.stream.function.FunctionConfiguration;
import org.springframework.integration.endpoint.SourcePollingChannelAdapter;

/**
 * Tells a function's return value from a send by application code. Both arrive on the same channel and look alike, and
 * a header could be forged, so only the call stack can say. It is consulted only when there is no usable transaction.
 */
final class FunctionResults {

    private static final List<String> PLUMBING =
            List.of(FunctionResults.class.getPackageName() + ".", "org.springframework.", "io.micrometer.");

    private FunctionResults() {}

    /** Whether Spring Cloud Stream began this send, with no application code in between. */
    static boolean isBeingSent() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .takeWhile(name -> PLUMBING.stream().anyMatch(name::startsWith))
                        .anyMatch(name -> name.startsWith(FunctionConfiguration.class.getName())
                                || name.equals(SourcePollingChannelAdapter.class.getName())));
    }
}
