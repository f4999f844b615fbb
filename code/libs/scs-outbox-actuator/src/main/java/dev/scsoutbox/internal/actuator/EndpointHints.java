package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.operations.DeadLetter;
import dev.scsoutbox.operations.Erasure;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.KeyHistory;
import dev.scsoutbox.operations.MessageDetails;
import dev.scsoutbox.operations.OutboxStatus;
import dev.scsoutbox.operations.Replay;
import dev.scsoutbox.operations.ScheduledMessage;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Native-image hints for the page's files, and for the response types, which the operations' signatures don't show. */
class EndpointHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerPattern("dev/scsoutbox/internal/actuator/page/*");
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(
                        hints.reflection(),
                        Verdict.class,
                        Outcome.class,
                        KeyHistory.class,
                        ScheduledMessage.class,
                        Erasure.class,
                        OutboxStatus.class,
                        HeldMessage.class,
                        DeadLetter.class,
                        MessageDetails.class,
                        Replay.Result.class);
        hints.reflection()
                .registerTypeIfPresent(
                        classLoader,
                        "org.springframework.security.web.csrf.CsrfToken",
                        MemberCategory.INVOKE_PUBLIC_METHODS);
    }
}
