package dev.scsoutbox.config;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionFailedException;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Lets the outbox's sizes and durations have spaces and any letter case, as in {@code 15 mb}, which Boot refuses. */
public final class LenientUnits extends AbstractBindHandler {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("scs-outbox");

    public LenientUnits(BindHandler parent) {
        super(parent);
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        Class<?> type = target.getType().toClass();
        if (!(error instanceof ConversionFailedException failed)
                || !PREFIX.isAncestorOf(name)
                || (type != DataSize.class && type != Duration.class)) {
            return super.onFailure(name, target, context, error);
        }

        String text =
                StringUtils.trimAllWhitespace(String.valueOf(failed.getValue())).toUpperCase(Locale.ROOT);
        return type == DataSize.class ? DataSize.parse(text) : DurationStyle.detectAndParse(text);
    }
}
