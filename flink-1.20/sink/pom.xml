<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake-parent-flink-1.20</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>icewake-sink-flink-1.20</artifactId>
  <name>Icewake sink for Flink 1.20</name>

  <properties>
    <twin>${project.basedir}/../../sink</twin>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.icewake</groupId>
      <artifactId>icewake-source-flink-1.20</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <version>${jsqlparser.version}</version>
    </dependency>
    <dependency>
      <groupId>org.immutables</groupId>
      <artifactId>value-annotations</artifactId>
      <version>${immutables.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>flink-1.20-tests</id>
      <dependencies>
        <dependency>
          <groupId>io.icewake</groupId>
          <artifactId>icewake-serializers-flink-1.20</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
