package dev.scsoutbox.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** Runs the rows of the benchmark, or the ones that are named, and prints their table. */
public final class Benchmark {

    private Benchmark() {}

    public static void main(String[] args) {
        SimpleCommandLinePropertySource options = new SimpleCommandLinePropertySource(args);
        int runs = Integer.parseInt(requireNonNullElse(options.getProperty("runs"), "3"));
        double scale = Double.parseDouble(requireNonNullElse(options.getProperty("scale"), "1"));
        List<String> named = List.of(StringUtils.commaDelimitedListToStringArray(options.getProperty("nonOptionArgs")));
        List<String> table = new ArrayList<>();
        try (Servers servers = new Servers()) {
            Map<String, Row> rows = Rows.all(servers, scale);
            Assert.isTrue(rows.keySet().containsAll(named), () -> "The rows are " + rows.keySet());
            for (String name : named.isEmpty() ? rows.keySet() : named) {
                table.addAll(run(
                        name,
                        requireNonNull(rows.get(name)).only(requireNonNullElse(options.getProperty("only"), "")),
                        runs));
            }
        }
        System.out.println("\n| Row | Contender | Median | Range | Of the first |\n|---|---|---|---|---|");
        table.forEach(System.out::println);
        // The servers' threads and processes end with the JVM.
        System.exit(0);
    }

    /** The contenders take turns, so that a change in the machine's load meets them all. */
    private static List<String> run(String name, Row row, int runs) {
        System.out.printf("%n%s: %s, in %s%n", name, row.description(), row.unit());
        Map<String, List<Double>> results = new LinkedHashMap<>();
        for (int run = 0; run <= runs; run++) {
            for (Row.Entry entry : row.entries()) {
                System.out.printf("  %-8s %-28s", run == 0 ? "warm-up" : "run " + run, entry.name());
                double result = entry.measurement().take(run == 0);
                System.out.printf("%12s%n", format(result));
                if (run > 0) {
                    results.computeIfAbsent(entry.name(), key -> new ArrayList<>())
                            .add(result);
                }
            }
        }
        double first = median(results.values().iterator().next());
        List<String> lines = new ArrayList<>();
        results.forEach((contender, values) -> lines.add("| %s | %s | %s | %s to %s | %.2f |"
                .formatted(
                        lines.isEmpty() ? "`%s`: %s, in %s".formatted(name, row.description(), row.unit()) : "",
                        contender,
                        format(median(values)),
                        format(Collections.min(values)),
                        format(Collections.max(values)),
                        median(values) / first)));
        return lines;
    }

    private static String format(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
        return NumberFormat.getInstance(Locale.ENGLISH).format(rounded);
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
