<!-- The story is the output. The broker and its clients would fill the screen while the broker is down. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.springframework.boot" level="ERROR"/>
  <root level="OFF">
    <appender-ref ref="console"/>
  </root>
</configuration>
