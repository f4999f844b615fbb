package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.cdc.CdcProperties;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Refuses the bindings that Connect can't serve. */
final class CdcBindings {

    private final AtomicReference<@Nullable KafkaBinding> first = new AtomicReference<>();

    void check(KafkaBinding binding) {
        binding.obstacleToCdc().ifPresent(reason -> {
            throw CdcProperties.unsupported(binding.output(), "it has " + reason + ", which Connect's producer lacks");
        });
        first.compareAndSet(null, binding);
        KafkaBinding other = requireNonNull(first.get());
        if (Collections.disjoint(
                binding.bootstrapServers().addresses(), other.bootstrapServers().addresses())) {
            throw CdcProperties.unsupported(
                    binding.output(), "it has other brokers than " + other.output() + ", and CDC serves one cluster");
        }
    }
}
