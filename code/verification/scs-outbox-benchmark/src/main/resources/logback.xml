<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.scsoutbox" level="${bench.log:-WARN}"/>
  <logger name="dev.scsoutbox.internal.jdbc.CdcSweeper" level="ERROR"/>
  <logger name="org.springframework.boot" level="ERROR"/>
  <root level="${bench.log:-OFF}">
    <appender-ref ref="console"/>
  </root>
</configuration>
