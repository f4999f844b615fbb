package dev.scsoutbox.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.internal.config.OutboxThreads;
import dev.scsoutbox.servers.Workspace;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.databind.json.JsonMapper;

/** One process of the application. It is told what to do on its input, and reports on its output. */
final class Instance implements AutoCloseable {

    private static final int KEPT_LINES = 2000;

    private final Process process;
    private final PrintWriter input;
    private final Deque<String> log = new ConcurrentLinkedDeque<>();
    private final AtomicLong logLines = new AtomicLong();
    private final AtomicLong slowestCommitMillis = new AtomicLong();
    private volatile @Nullable Stats stats;
    private volatile boolean publishingABurst;

    Instance(List<String> settings) {
        List<String> command = new ArrayList<>(Workspace.java(
                "-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-Dchaos.log=INFO", Application.class.getName()));
        settings.forEach(setting -> command.add("--" + setting));
        // It ends by itself when its input does, so it can't outlive this JVM.
        this.process = ThrowingSupplier.of(new ProcessBuilder(command).redirectErrorStream(true)::start)
                .get();
        this.input = new PrintWriter(process.outputWriter(UTF_8), true);
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        OutboxThreads.named("output").newThread(this::read).start();
    }

    Process process() {
        return process;
    }

    boolean isReady() {
        return stats != null;
    }

    Instance awaitReady() {
        await().failFast(this::requireAlive).until(this::isReady);
        return this;
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new AssertionError("An instance has ended:\n" + String.join("\n", log));
        }
    }

    void tell(String command) {
        input.println(command);
    }

    Stats stats() {
        return requireNonNull(stats);
    }

    Stats afterCollecting() {
        tell("collect");
        long before = stats().collections();
        return await().until(this::stats, now -> now.collections() > before);
    }

    boolean hasLogged(String text) {
        return log.stream().anyMatch(line -> line.contains(text));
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

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    void kill() {
        Workspace.kill(process);
    }

    /** Not by {@link Process#destroy}, which also closes its input. */
    void terminate() {
        Workspace.signal(process, "TERM");
        await().until(() -> !process.isAlive());
    }

    /** Leaves its last lines for whoever looks into a failure. */
    @Override
    public void close() {
        kill();
        Path file = Path.of("code/verification/scs-outbox-chaos/target/instance-" + process.pid() + ".log");
        ThrowingSupplier.of(() -> Files.write(file, log)).get();
    }

    private void read() {
        try (Stream<String> lines = process.inputReader(UTF_8).lines()) {
            lines.forEach(this::onLine);
        } catch (UncheckedIOException killed) {
            log.add("The output was closed");
        }
    }

    private void onLine(String line) {
        if (line.startsWith("{\"") && line.endsWith("}")) {
            Stats latest = JsonMapper.shared().readValue(line, Stats.class);
            slowestCommitMillis.accumulateAndGet(latest.slowestCommitMillis(), Math::max);
            stats = latest;
        } else if (line.equals(Application.BURST)) {
            publishingABurst = true;
        } else {
            logLines.addAndGet(line.matches("(INFO|WARN|ERROR) .*") ? 1 : 0);
            log.add(line);
            if (log.size() > KEPT_LINES) {
                log.remove();
            }
        }
    }
}
