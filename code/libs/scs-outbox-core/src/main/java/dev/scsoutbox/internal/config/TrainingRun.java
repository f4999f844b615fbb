package dev.scsoutbox.internal.config;

import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/** A run that only loads classes, for a CDS archive or an AOT cache. It ends before anything starts, and has no database. */
public final class TrainingRun {

    private TrainingRun() {}

    public static boolean isActive() {
        return DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(
                SpringProperties.getProperty(DefaultLifecycleProcessor.EXIT_PROPERTY_NAME));
    }

    /** Does start-up work that needs the store, unless this is a training run. */
    public static void otherwise(Runnable work) {
        if (!isActive()) {
            work.run();
        }
    }
}
