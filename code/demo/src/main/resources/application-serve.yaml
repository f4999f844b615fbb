spring.main.web-application-type: servlet
server.address: 127.0.0.1
management:
  endpoints.web.exposure.include: health, metrics, outbox, outboxui
  endpoint:
    health.show-details: always
    outbox.access: unrestricted
scs-outbox:
  metrics.enabled: true
  publishing.archive.enabled: true
