package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Work on an outbox that this instance does now and then. A failure is logged once, until a run has succeeded again. */
public abstract class PeriodicTask implements OutboxTask {

    private static final int STOP_SECONDS = 5;

    private final String name;
    private final Outbox outbox;
    private final Background background;
    private final @Nullable Duration period;
    private volatile @Nullable Future<?> schedule;
    private volatile CompletableFuture<?> latestRun = CompletableFuture.completedFuture(null);
    private volatile boolean running;
    private boolean failing;

    /** If {@code period} is null, the task never runs. */
    protected PeriodicTask(String name, Outbox outbox, Background background, @Nullable Duration period) {
        this.name = name;
        this.outbox = outbox;
        this.background = background;
        this.period = period;
    }

    /** A long run should end once {@link #isRunning} is false. */
    protected abstract void run();

    @Override
    public void start() {
        if (period != null) {
            running = true;
            schedule = background.every(period, background.chores(), this::runLogged);
        }
    }

    @Override
    public CompletableFuture<?> stop() {
        running = false;
        Optional.ofNullable(schedule).ifPresent(task -> task.cancel(false));
        return latestRun.copy().completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS);
    }

    protected final Outbox outbox() {
        return outbox;
    }

    protected final boolean isRunning() {
        return running;
    }

    private void runLogged() {
        CompletableFuture<?> done = new CompletableFuture<>();
        latestRun = done;
        try {
            if (running) {
                run();
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                LogFactory.getLog(getClass())
                        .warn("The %s task%s failed, and will keep trying: %s"
                                .formatted(name, outbox.suffix(), ErrorText.of(e)));
            }
            failing = true;
        } finally {
            done.complete(null);
        }
    }
}
