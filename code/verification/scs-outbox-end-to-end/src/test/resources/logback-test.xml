<!-- The application's side logs at Boot's default level, which some tests read. The in-process broker is kept quiet. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{36}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="kafka" level="OFF"/>
  <logger name="state.change.logger" level="OFF"/>
  <logger name="org.apache.kafka" level="OFF"/>
  <logger name="org.apache.kafka.clients" level="WARN"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
