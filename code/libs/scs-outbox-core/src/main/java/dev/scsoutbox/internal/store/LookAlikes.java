package dev.scsoutbox.internal.store;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.Locale;
import java.util.Map;

/** Refuses a server that speaks a supported product's protocol, but gives out positions in a way of its own. */
public final class LookAlikes {

    private LookAlikes() {}

    /**
     * Throws if the server's description of itself shows it to be a look-alike. {@code signs} maps a lower-case text to
     * look for to the name of the look-alike that it reveals.
     */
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
