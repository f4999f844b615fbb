<!-- An application under test logs at Boot's default level, and its lines are counted. The suite and its broker are quiet. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %d{HH:mm:ss.SSS} %logger{36}: %msg%n</pattern>
    </encoder>
  </appender>
  <root level="${chaos.log:-OFF}">
    <appender-ref ref="console"/>
  </root>
</configuration>
