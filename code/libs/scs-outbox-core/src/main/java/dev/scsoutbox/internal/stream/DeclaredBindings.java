package dev.scsoutbox.internal.stream;

import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.cloud.function.context.FunctionCatalog;
import org.springframework.cloud.function.context.catalog.SimpleFunctionRegistry.FunctionInvocationWrapper;
import org.springframework.cloud.stream.binding.Bindable;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.cloud.stream.function.BindableFunctionProxyFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.messaging.SubscribableChannel;

/**
 * The bindings that are known at start-up.
 *
 * @param all every name, inputs included
 * @param outputs those that can be sent to
 * @param streaming the outputs of reactive functions and of Kafka Streams
 */
public record DeclaredBindings(Set<String> all, Set<String> outputs, Set<String> streaming) {

    private static final Pattern INPUT_NAME = Pattern.compile(".*-in-\\d+");

    static DeclaredBindings find(ApplicationContext context) {
        Set<String> inputs = newSet();
        Set<String> outputs = newSet();
        Set<String> streaming = newSet();
        for (Bindable bindable : context.getBeansOfType(Bindable.class).values()) {
            inputs.addAll(bindable.getInputs());
            for (String output : bindable.getOutputs()) {
                boolean channel =
                        context.containsBean(output) && context.isTypeMatch(output, SubscribableChannel.class);
                (channel && !isReactive(bindable, context) ? outputs : streaming).add(output);
            }
        }
        Set<String> all = newSet();
        context.getBean(BindingServiceProperties.class).getBindings().forEach((name, binding) -> {
            all.add(name);
            // Properties often remain for a consumer that was removed, or that only another profile turns on. Such a
            // binding must not be taken for an output.
            boolean input = inputs.contains(name) || INPUT_NAME.matcher(name).matches();
            if (!input && !streaming.contains(name) && (binding.getGroup() == null || binding.getProducer() != null)) {
                outputs.add(name);
            }
        });
        Stream.of(inputs, outputs, streaming).forEach(all::addAll);
        return new DeclaredBindings(all, outputs, streaming);
    }

    public static boolean isReactiveInput(String binding, ApplicationContext context) {
        return context.getBeansOfType(Bindable.class).values().stream()
                .anyMatch(bindable -> bindable.getInputs().contains(binding) && isReactive(bindable, context));
    }

    private static boolean isReactive(Bindable bindable, ApplicationContext context) {
        if (bindable instanceof BindableFunctionProxyFactory factory && factory.isFunctionExist()) {
            FunctionInvocationWrapper function =
                    context.getBean(FunctionCatalog.class).lookup(factory.getFunctionDefinition());
            return function != null && (function.isOutputTypePublisher() || function.isInputTypePublisher());
        }
        return false;
    }

    private static Set<String> newSet() {
        return new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    }
}
