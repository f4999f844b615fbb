<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.scsoutbox</groupId>
    <artifactId>scs-outbox-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>scs-outbox-rabbit</artifactId>
  <name>${project.artifactId}</name>
  <description>Confirmed sends for the RabbitMQ binder</description>

  <dependencies>
    <dependency>
      <groupId>dev.scsoutbox</groupId>
      <artifactId>scs-outbox-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.cloud</groupId>
      <artifactId>spring-cloud-stream-binder-rabbit</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.scsoutbox</groupId>
      <artifactId>scs-outbox-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
