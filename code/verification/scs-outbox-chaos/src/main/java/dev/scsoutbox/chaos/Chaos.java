package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.springframework.core.env.SimpleCommandLinePropertySource;

/** Runs the faults, the limits, the chain, CDC and the tenants on each store, and fails at the first broken promise. */
public final class Chaos {

    private Chaos() {}

    public static void main(String[] args) {
        SimpleCommandLinePropertySource options = new SimpleCommandLinePropertySource(args);
        boolean brief = options.containsProperty("short");
        long seed = Long.parseLong(requireNonNullElse(options.getProperty("seed"), "1"));

        Awaitility.setDefaultTimeout(Duration.ofMinutes(2));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
        Awaitility.pollInSameThread();

        int faults = 0;
        try {
            for (String name : chosen(args, List.of("postgresql", "mariadb", "mongodb"))) {
                Supplier<Site> sites = () -> Site.on(name);
                // A short run does everything on the first store, and what depends on the store on the others.
                Depth depth = !brief ? Depth.LONG : name.equals("postgresql") ? Depth.SHORT : Depth.STORE_ONLY;
                for (String part :
                        chosen(args, List.of("faults", "limits", "chain", "cdc", "tenants", "exactly-once"))) {
                    System.out.printf("%n%s, %s%n", name, part);
                    faults += switch (part) {
                        case "faults" -> new Schedule(sites, depth, new Random(seed), false).run();
                        case "exactly-once" ->
                            depth == Depth.LONG ? new Schedule(sites, depth, new Random(seed), true).run() : 0;
                        case "limits" -> new Limits(sites, depth).run();
                        case "cdc" -> name.equals("postgresql") ? new Cdc(depth, new Random(seed)).run() : 0;
                        case "tenants" ->
                            depth == Depth.LONG && name.equals("postgresql") ? Spread.run(new Random(seed)) : 0;
                        default -> new Chain(sites, depth, new Random(seed)).run();
                    };
                }
            }
        } catch (RuntimeException | AssertionError e) {
            System.out.println("\nFAILED");
            e.printStackTrace(System.out);
            System.exit(1);
        }
        System.out.printf("%nPassed, with %d injected faults.%n", faults);
        System.exit(0);
    }

    private static List<String> chosen(String[] args, Collection<String> choices) {
        List<String> named = choices.stream().filter(List.of(args)::contains).toList();
        return named.isEmpty() ? List.copyOf(choices) : named;
    }
}
