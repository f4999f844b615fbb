package dev.scsoutbox.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The processor time that the benchmark's processes have used so far. It is read from Linux's {@code /proc}, and is empty on other systems. */
record ProcessorTime(Map<Account, Long> ticks) {

    private static final double MICROS_PER_TICK = 10_000;

    /** A process or a thread, and the name under which its time is summed. */
    record Account(Path directory, String name) {}

    static ProcessorTime now() {
        Map<Account, Long> ticks = new HashMap<>();
        Path machine = Path.of("/proc");
        read(machine.resolve("stat"))
                .map(text -> text.split("\\s+", 7))
                .ifPresent(fields ->
                        ticks.put(new Account(machine, "idle"), Long.parseLong(fields[4]) + Long.parseLong(fields[5])));
        add(ticks, machine.resolve("self"), name -> "benchmark and broker");
        ProcessHandle.current().descendants().forEach(child -> {
            Path directory = machine.resolve(String.valueOf(child.pid()));
            if (child.info().command().orElse("").endsWith("java")) {
                threadsOf(directory).forEach(thread -> add(ticks, thread, ProcessorTime::partOfTheJvm));
            } else {
                add(ticks, directory, name -> name);
            }
        });
        return new ProcessorTime(ticks);
    }

    /** Says where the time since an earlier reading went, in microseconds for each of so many messages. */
    String since(ProcessorTime earlier, long messages) {
        Map<String, Long> sums = new TreeMap<>();
        ticks.forEach(
                (account, now) -> sums.merge(account.name(), now - earlier.ticks.getOrDefault(account, 0L), Long::sum));
        return sums.entrySet().stream()
                .filter(sum -> sum.getValue() > 0)
                .map(sum -> "%s %.1f".formatted(sum.getKey(), sum.getValue() * MICROS_PER_TICK / messages))
                .collect(Collectors.joining(", ", "µs a message: ", ""));
    }

    private static String partOfTheJvm(String thread) {
        return thread.contains("Compiler") ? "compilers" : thread.matches("(GC|G1|VM) .*") ? "collector" : "contender";
    }

    /** The file has the name in brackets, and the ticks in user and in kernel mode as its 12th and 13th fields after that. */
    private static void add(Map<Account, Long> ticks, Path directory, UnaryOperator<String> naming) {
        read(directory.resolve("stat")).ifPresent(stat -> {
            int nameEnd = stat.lastIndexOf(')');
            String[] fields = stat.substring(nameEnd + 2).split(" ", 14);
            ticks.put(
                    new Account(directory, naming.apply(stat.substring(stat.indexOf('(') + 1, nameEnd))),
                    Long.parseLong(fields[11]) + Long.parseLong(fields[12]));
        });
    }

    private static List<Path> threadsOf(Path process) {
        try (Stream<Path> threads = Files.list(process.resolve("task"))) {
            return threads.toList();
        } catch (IOException | UncheckedIOException ended) {
            return List.of();
        }
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file));
        } catch (IOException ended) {
            return Optional.empty();
        }
    }
}
