<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this BOM must not change an application's Spring versions. -->
  <groupId>dev.scsoutbox</groupId>
  <artifactId>scs-outbox-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of the scs-outbox modules</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-serialization</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-mongodb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-rabbit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-archive</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-archive-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-archive-mongodb</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-metrics</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-jdbc-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.scsoutbox</groupId>
        <artifactId>scs-outbox-mongodb-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
