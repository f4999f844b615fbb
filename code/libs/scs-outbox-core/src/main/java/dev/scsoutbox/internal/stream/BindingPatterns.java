package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.StringUtils;

/** A list of bindings as the user wrote it: plain names, and patterns after {@code regex:}. */
public final class BindingPatterns {

    private static final String REGEX = "regex:";
    private static final Log logger = LogFactory.getLog(BindingPatterns.class);

    private final String property;

    // Spring Cloud Stream ignores the case of binding names too.
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Pattern> patterns = new ArrayList<>();

    public BindingPatterns(String property, List<String> entries) {
        this.property = property;
        for (String entry : entries) {
            if (StringUtils.startsWithIgnoreCase(entry, REGEX)) {
                patterns.add(compile(entry.substring(REGEX.length()).strip()));
            } else {
                names.add(entry);
            }
        }
    }

    public boolean isEmpty() {
        return names.isEmpty() && patterns.isEmpty();
    }

    boolean names(String binding) {
        return names.contains(binding);
    }

    public boolean matches(String binding) {
        return names(binding)
                || patterns.stream()
                        .anyMatch(pattern -> pattern.matcher(binding).matches());
    }

    /** Catches typing mistakes, which would send the wrong binding directly. */
    public void verify(Collection<String> declared) {
        for (String name : names) {
            if (declared.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new OutboxConfigurationException(
                        "%s lists %s, which is not one of the declared bindings %s."
                                .formatted(property, LogFormatUtils.formatValue(name, true), declared),
                        "Correct the name, declare it under spring.cloud.stream.bindings, or use regex: for an "
                                + "undeclared destination.");
            }
        }
        for (Pattern pattern : patterns) {
            if (declared.stream().noneMatch(pattern.asMatchPredicate())) {
                logger.warn("The pattern %s in %s matches no declared binding"
                        .formatted(LogFormatUtils.formatValue(pattern.pattern(), true), property));
            }
        }
    }

    private Pattern compile(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new OutboxConfigurationException(
                    "%s has the invalid pattern %s: %s."
                            .formatted(property, LogFormatUtils.formatValue(regex, true), e.getDescription()),
                    "Write a Java regular expression. One with a comma needs a list entry of its own.");
        }
    }
}
