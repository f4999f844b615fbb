spring:
  main:
    web-application-type: none
    banner-mode: off
  cloud:
    stream:
      bindings:
        orders-out-0:
          destination: orders

scs-outbox:
  publishing:
    after-commit: true
