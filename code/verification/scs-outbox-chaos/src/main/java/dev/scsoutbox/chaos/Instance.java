package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.databind.json.JsonMapper;

/** One process of the application, and what it has reported. */
final class Instance implements AutoCloseable {

    private final AppProcess process;
    private final AtomicLong logLines = new AtomicLong();
    private final AtomicLong slowestCommitMillis = new AtomicLong();
    private volatile @Nullable Stats stats;
    private volatile boolean publishingABurst;

    Instance(App.Builder app) {
        this.process = app.fork("-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-Dchaos.log=INFO");
        process.readReports(this::onLine);
    }

    AppProcess process() {
        return process;
    }

    boolean isReady() {
        return stats != null;
    }

    Instance awaitReady() {
        await().failFast(process::requireAlive).until(this::isReady);
        return this;
    }

    Stats stats() {
        return requireNonNull(stats);
    }

    Stats afterCollecting() {
        process.tell("collect");
        long before = stats().collections();
        return await().until(this::stats, now -> now.collections() > before);
    }

    boolean hasLogged(String text) {
        return process.log().contains(text);
    }

    void forgetBurst() {
        publishingABurst = false;
    }

    boolean isPublishingABurst() {
        return publishingABurst;
    }

    void resetPeaks() {
        logLines.set(0);
        slowestCommitMillis.set(0);
    }

    long logLines() {
        return logLines.get();
    }

    long slowestCommitMillis() {
        return slowestCommitMillis.get();
    }

    /** Kills it, and leaves its last lines for whoever looks into a failure. */
    @Override
    public void close() {
        process.close();
        Path file = Path.of("code/verification/scs-outbox-chaos/target/instance-" + process.pid() + ".log");
        ThrowingSupplier.of(() -> Files.writeString(file, process.log())).get();
    }

    private boolean onLine(String line) {
        if (line.startsWith("{\"") && line.endsWith("}")) {
            Stats latest = JsonMapper.shared().readValue(line, Stats.class);
            slowestCommitMillis.accumulateAndGet(latest.slowestCommitMillis(), Math::max);
            stats = latest;
            return true;
        }
        if (line.equals(Application.BURST)) {
            publishingABurst = true;
        }
        logLines.addAndGet(line.matches("(INFO|WARN|ERROR) .*") ? 1 : 0);
        return false;
    }
}
