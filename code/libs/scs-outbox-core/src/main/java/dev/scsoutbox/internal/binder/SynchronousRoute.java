package dev.scsoutbox.internal.binder;

/** The route through a binder that has no adapter, and is known or declared to wait for acknowledgements. */
record SynchronousRoute(OutputBinding binding, ChannelSender sender) implements Route {

    @Override
    public Finisher finisher() {
        return new Finisher() {};
    }

    @Override
    public Provisioner provisioner() {
        return () -> sender.channels().get(binding.destination()).partitionCount();
    }

    @Override
    public String describe() {
        return "one message at a time per group, through the binder";
    }
}
