package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.store.Hold;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/** Logs the relay's failures: ten lines a minute for each subject and a hundred in all, and then how many more there were. */
final class FailureLog {

    private static final int LINES_PER_WINDOW = 10;
    private static final int LINES_IN_ALL = 100;
    private static final String OTHERS = "Others";
    private static final long WINDOW = TimeUnit.MINUTES.toNanos(1);

    private static final class Window {
        long end;
        int failures;
    }

    private final Map<String, Window> windows;
    private final String suffix;
    private final RelayClock clock;

    private final Consumer<String> lines;

    FailureLog(RelayClock clock, Consumer<String> lines) {
        this(clock, lines, new LinkedHashMap<>(), "");
    }

    private FailureLog(RelayClock clock, Consumer<String> lines, Map<String, Window> windows, String suffix) {
        this.windows = windows;
        this.suffix = suffix;
        this.lines = lines;
        this.clock = clock;
    }

    /** Returns the log for one of several outboxes. Its lines name the outbox, and count towards the shared limit. */
    FailureLog withSuffix(String words) {
        return new FailureLog(clock, lines, windows, words);
    }

    void held(Hold hold, SendFailure failure, @Nullable TraceContext trace) {
        warn(
                destination(hold.destination()),
                "message %s is %s, on attempt %d. It holds %s until it is published. %s"
                        .formatted(
                                LogFormatUtils.formatValue(hold.messageId(), true),
                                hold.reason().label(),
                                hold.attempts(),
                                hold.group() == Hold.WHOLE_DESTINATION ? "its destination" : "its group",
                                failure.getMessage() + (trace != null ? " (trace " + trace.traceId() + ")" : "")));
    }

    void fencing(String destination, String text) {
        warn(destination(destination), text);
    }

    void parked(Hold hold) {
        warn(
                destination(hold.destination()),
                "message %s is now a dead letter, and its group goes on"
                        .formatted(LogFormatUtils.formatValue(hold.messageId(), true)));
    }

    void interceptorFailed(String interceptor, String destination, String what, Throwable error) {
        warn(
                destination(destination),
                "%s threw %s after %s was published"
                        .formatted(interceptor, error.getClass().getName(), what));
    }

    void storeFailed(Throwable error) {
        warn("The relay", "failed and will try again. " + ErrorText.of(error));
    }

    void leaseLost() {
        warn("The relay", "lost its lock and stopped. What was in flight may be published twice");
    }

    /**
     * Closes the one-minute windows that are over, and logs how many failures each left out. The windows are kept in
     * the order in which they end.
     */
    void flush() {
        synchronized (windows) {
            endWindows();
        }
    }

    private void endWindows() {
        for (var entries = windows.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, Window> entry = entries.next();
            if (entry.getValue().end > clock.nanos()) {
                return;
            }
            int unlogged = entry.getValue().failures - LINES_PER_WINDOW;
            if (unlogged > 0) {
                lines.accept("%s: %d more failures in a minute".formatted(entry.getKey(), unlogged));
            }
            entries.remove();
        }
    }

    private void warn(String subject, String text) {
        synchronized (windows) {
            count(subject + suffix, text);
        }
    }

    private void count(String subject, String text) {
        endWindows();
        boolean crowded = (subject.startsWith("Destination") || !suffix.isEmpty())
                && windows.values().stream()
                                .mapToInt(each -> Math.min(each.failures, LINES_PER_WINDOW))
                                .sum()
                        >= LINES_IN_ALL;
        Window window = windows.computeIfAbsent(crowded ? OTHERS : subject, key -> new Window());
        if (window.failures++ == 0) {
            window.end = clock.nanos() + WINDOW;
        }
        if (window.failures <= LINES_PER_WINDOW) {
            lines.accept(subject + ": " + text.replaceAll("\\p{Cntrl}+", " "));
        }
    }

    private static String destination(String name) {
        return "Destination " + LogFormatUtils.formatValue(name, -1, true);
    }
}
