package dev.scsoutbox.internal.jdbc;

import java.util.Optional;

/** H2 follows the standard. */
final class H2Dialect extends Dialect {

    @Override
    Optional<String> platform() {
        return Optional.of("h2");
    }
}
