package dev.scsoutbox.internal.store;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.Locale;
import java.util.Map;

/** Refuses a server that speaks a supported product's protocol, but gives out positions in a way of its own. */
public final class LookAlikes {

    private LookAlikes() {}

    /** Takes what the server says of itself, and the names of look-alikes by a lower-case text that gives each away. */
    public static void refuse(String product, String description, Map<String, String> signs) {
        signs.forEach((sign, name) -> {
            if (description.toLowerCase(Locale.ROOT).contains(sign)) {
                throw new OutboxConfigurationException(
                        "The database is %s, which only answers like %s. Its positions may tie or descend, and messages would lose their order."
                                .formatted(name, product),
                        "Keep the outbox in " + product + " itself.");
            }
        });
    }
}
