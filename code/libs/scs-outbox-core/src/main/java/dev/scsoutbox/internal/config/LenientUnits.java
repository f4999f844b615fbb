package dev.scsoutbox.internal.config;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionFailedException;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Lets the outbox's sizes and durations have spaces and any letter case, as in {@code 15 mb}, which Boot refuses. */
public final class LenientUnits extends AbstractBindHandler {

    private static final ConfigurationPropertyName PREFIX = ConfigurationPropertyName.of("scs-outbox");

    private final Environment environment;

    public LenientUnits(BindHandler parent, Environment environment) {
        super(parent);
        this.environment = environment;
    }

    /** A retention of 30 would be read as milliseconds, and delete everything. */
    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        ConfigurationProperty property = context.getConfigurationProperty();
        if (result instanceof Duration
                && property != null
                && PREFIX.isAncestorOf(name)
                && name.toString().endsWith(".retention")) {
            String text = String.valueOf(
                    new PropertySourcesPlaceholdersResolver(environment).resolvePlaceholders(property.getValue()));
            OutboxConfigurationException.check(
                    !text.matches("[\\s\\d+-]+"),
                    name.subName(1).toString(),
                    text,
                    "a duration with its unit, such as 30d");
        }
        return super.onSuccess(name, target, context, result);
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
        return onSuccess(
                name,
                target,
                context,
                type == DataSize.class ? DataSize.parse(text) : DurationStyle.detectAndParse(text));
    }
}
