package dev.scsoutbox.inbox;

import org.springframework.messaging.Message;

/**
 * Sets the tenant of an incoming message. The inbox begins its transaction before it calls the function, so a tenant that the
 * function chose would come too late. An application with tenants and the inbox must define one bean of this type.
 */
@FunctionalInterface
public interface TenantSelector {

    /**
     * Sets the message's tenant, runs the work on this thread, and clears the tenant again. If it throws, the delivery has failed.
     * In batch mode the message is the whole batch, which must then have one tenant.
     */
    void runAsTenantOf(Message<?> message, Runnable work);
}
