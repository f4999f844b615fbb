spring.cloud:
  function.definition: receive
  stream.bindings:
    orders-out-0.destination: ${topic:orders}
    receive-in-0.destination: ${topic:orders}
    receive-in-0.group: ${topic:orders}
