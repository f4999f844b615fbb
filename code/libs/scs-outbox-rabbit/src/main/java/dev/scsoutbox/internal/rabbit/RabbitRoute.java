package dev.scsoutbox.internal.rabbit;

import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Provisioner;
import dev.scsoutbox.internal.binder.Route;

/** The way from one binding to RabbitMQ. */
record RabbitRoute(OutputBinding binding, RabbitFinisher finisher, ConfirmingSender sender) implements Route {

    @Override
    public String ownDestination() {
        return finisher.ownDestination();
    }

    @Override
    public Provisioner provisioner() {
        return () -> sender.channels().get(binding.destination()).partitionCount();
    }

    @Override
    public String describe() {
        return "confirmed, with one message in flight per group";
    }
}
