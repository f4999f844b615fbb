package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.servers.Loopback;
import dev.scsoutbox.servers.Technology;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.RestClient;

/** A real Spring Boot application with the starter, driven as its own code would drive it. */
record App(ConfigurableApplicationContext context) implements AutoCloseable {

    static {
        // Boot would reset the JVM's one Logback context at every start, and two resets at once corrupt it.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    @EnableAutoConfiguration
    static class Plain {}

    static final class Builder {

        private final Map<String, Object> properties = new LinkedHashMap<>();
        private final Map<String, Object> variables = new HashMap<>();
        private final List<Class<?>> sources = new ArrayList<>(List.of(Plain.class));
        private final List<ApplicationContextInitializer<GenericApplicationContext>> beans = new ArrayList<>();
        private final Set<Technology> technologies = EnumSet.noneOf(Technology.class);
        private final Consumer<App> onStart;

        Builder(Consumer<App> onStart) {
            this.onStart = onStart;
        }

        /** Takes {@code name=value}. The prefixes {@code stream.} and {@code kafka.} are short for Stream's own. */
        Builder with(String... settings) {
            for (String setting : settings) {
                String[] parts = setting.split("=", 2);
                properties.put(
                        parts[0].replaceFirst("^kafka\\.", "stream.kafka.")
                                .replaceFirst("^stream\\.", "spring.cloud.stream."),
                        parts[1]);
            }
            return this;
        }

        Builder withEnvironment(Map<String, Object> settings) {
            variables.putAll(settings);
            return this;
        }

        Builder binding(String name, String destination) {
            return with("stream.bindings." + name + ".destination=" + destination);
        }

        Builder withActuator() {
            return using(Technology.WEB)
                    .using(Technology.METRICS)
                    .with(
                            "server.address=" + Loopback.HOST,
                            "server.port=0",
                            "server.shutdown=immediate",
                            "management.endpoints.web.exposure.include=*");
        }

        Builder captureOnly() {
            return with("scs-outbox.publishing.enabled=false");
        }

        Builder source(Class<?> configuration) {
            sources.add(configuration);
            return this;
        }

        <T> Builder bean(String name, Class<T> type, T instance) {
            beans.add(context -> context.registerBean(name, type, () -> instance));
            return this;
        }

        Builder using(Technology technology) {
            technologies.add(technology);
            return this;
        }

        Builder with(Map<String, Object> settings) {
            properties.putAll(settings);
            return this;
        }

        App start() {
            Map<String, Object> all = new LinkedHashMap<>(properties);
            all.put("spring.data.jpa.repositories.enabled", false);
            // A Kafka binder with a context of its own needs a registry wherever Micrometer is on the class path.
            if (all.keySet().stream().anyMatch(name -> name.startsWith("spring.cloud.stream.binders."))) {
                using(Technology.METRICS);
            }
            all.put(Technology.PROPERTY, technologies.toString());
            StandardEnvironment environment = new StandardEnvironment();
            environment.getPropertySources().addFirst(new MapPropertySource("test", all));
            environment
                    .getPropertySources()
                    .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables));
            SpringApplication application = new SpringApplication(sources.toArray(Class<?>[]::new));
            application.setEnvironment(environment);
            application.setBannerMode(Banner.Mode.OFF);
            application.setRegisterShutdownHook(false);
            application.setWebApplicationType(
                    technologies.contains(Technology.WEB) ? WebApplicationType.SERVLET : WebApplicationType.NONE);
            beans.forEach(application::addInitializers);
            App app = new App(application.run());
            onStart.accept(app);
            return app;
        }

        /** Every message in the chain of the exception that stops the application from starting. */
        String failure() {
            Throwable failure = catchThrowable(this::start);
            assertThat(failure).as("the start-up failure").isNotNull();
            return EndToEnd.textOf(failure);
        }
    }

    static Map<String, Object> yaml(String text) {
        YamlPropertiesFactoryBean yaml = new YamlPropertiesFactoryBean();
        yaml.setResources(new ByteArrayResource(text.getBytes(UTF_8)));
        Map<String, Object> settings = new TreeMap<>();
        yaml.getObject().forEach((name, value) -> settings.put((String) name, value));
        return settings;
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    StreamBridge bridge() {
        return bean(StreamBridge.class);
    }

    TransactionTemplate transactions() {
        return new TransactionTemplate(bean(PlatformTransactionManager.class));
    }

    void inTransaction(Runnable work) {
        transactions().executeWithoutResult(status -> work.run());
    }

    OpenTransaction begin(Runnable work) {
        return new OpenTransaction(bean(PlatformTransactionManager.class), work);
    }

    /** Sends in the current transaction. Text goes as its bytes. */
    void send(String binding, Object data) {
        assertThat(bridge().send(binding, data instanceof String text ? text.getBytes(UTF_8) : data))
                .isTrue();
    }

    /** Sends in one transaction, which commits. */
    void commit(String binding, Object... data) {
        commitAll(binding, List.of(data));
    }

    void commitAll(String binding, List<?> data) {
        inTransaction(() -> data.forEach(each -> send(binding, each)));
    }

    /** Calls the application's web server. */
    ResponseEntity<String> get(String path) {
        return http().get().uri(path).retrieve().toEntity(String.class);
    }

    RestClient http() {
        return RestClient.builder()
                .requestFactory(new JdkClientHttpRequestFactory())
                .baseUrl("http://" + Loopback.HOST + ":"
                        + context.getEnvironment().getProperty("local.server.port"))
                .defaultStatusHandler(status -> true, (request, response) -> {})
                .build();
    }

    /** Changes a property as {@code POST /actuator/refresh} does once it has reloaded the sources. */
    @SuppressWarnings("unchecked")
    void refresh(String name, String value) {
        ((Map<String, Object>) context.getEnvironment()
                        .getPropertySources()
                        .get("test")
                        .getSource())
                .put(name, value);
        context.publishEvent(new EnvironmentChangeEvent(context, Set.of(name)));
    }

    @Override
    public void close() {
        context.close();
    }
}
