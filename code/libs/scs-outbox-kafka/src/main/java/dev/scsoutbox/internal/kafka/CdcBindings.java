package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.RecordWriter;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Makes the record writers of the bindings that Connect can serve, and refuses the others. */
final class CdcBindings {

    private final AtomicReference<@Nullable KafkaBinding> first = new AtomicReference<>();

    RecordWriter writerFor(KafkaBinding binding, RecordFactory records) {
        binding.reasonToUseHandler()
                .or(() -> Optional.of("producer interceptors").filter(reason -> binding.hasProducerInterceptors()))
                .or(() -> Optional.of("partitioner.ignore.keys").filter(reason -> binding.ignoresKeys()))
                .ifPresent(reason -> {
                    throw binding.output().beyondCdc("it has " + reason + ", which Connect's producer lacks");
                });
        first.compareAndSet(null, binding);
        KafkaBinding other = requireNonNull(first.get());
        if (Collections.disjoint(
                binding.bootstrapServers().addresses(), other.bootstrapServers().addresses())) {
            throw binding.output()
                    .beyondCdc("it has other brokers than " + other.output() + ", and CDC serves one cluster");
        }
        return new CdcRecordWriter(records, new RecordCheck(binding, RecordSerializers.all(binding)));
    }
}
