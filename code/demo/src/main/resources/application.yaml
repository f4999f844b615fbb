spring:
  main:
    web-application-type: none
    banner-mode: off
  cloud:
    function:
      definition: reserve
    stream:
      bindings:
        orders-out-0:
          destination: orders
        reserve-in-0:
          destination: orders
          group: stock

scs-outbox:
  inbox:
    enabled: true
  publishing:
    after-commit: true
