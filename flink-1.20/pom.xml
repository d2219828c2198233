<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icewake</groupId>
    <artifactId>icewake-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>icewake-parent-flink-1.20</artifactId>
  <packaging>pom</packaging>
  <name>Icewake for Flink 1.20</name>
  <description>These modules have no sources of their own. Each compiles those of its twin against Flink 1.20.</description>

  <modules>
    <module>serializers</module>
    <module>source</module>
    <module>sink</module>
    <module>job</module>
  </modules>

  <properties>
    <flink.line>1.20</flink.line>
    <flink.version>1.20.3</flink.version>
    <iceberg.version>1.11.0</iceberg.version>
    <twin>${project.basedir}</twin>
    <twin.sources>${twin}/src</twin.sources>
    <!-- The twin's build lints the shared sources, and holds the public API. -->
    <lint.excluded>(?!.*/src/flink-1[.]20/).*</lint.excluded>
    <lint.warnings>-Xlint:all,-deprecation</lint.warnings>
    <japicmp.skip>true</japicmp.skip>
    <!-- A module whose tests run in every build sets this to false. -->
    <line.tests.skip>${line.tests.optional}</line.tests.skip>
    <line.tests.optional>true</line.tests.optional>
    <maven.test.skip>${line.tests.skip}</maven.test.skip>
    <!-- For Kryo 2, as Flink and Iceberg's FlinkSink use it. -->
    <test.jvm.args>--add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED</test.jvm.args>
  </properties>

  <build>
    <sourceDirectory>${twin.sources}/main/java</sourceDirectory>
    <testSourceDirectory>${twin.sources}/test/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>${twin.sources}/main/resources</directory>
      </resource>
    </resources>
    <testResources>
      <testResource>
        <directory>${twin.sources}/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <workingDirectory>${twin}</workingDirectory>
          <excludedGroups>flink-2.1</excludedGroups>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The twins' tests, on Flink 1.20. -->
    <profile>
      <id>flink-1.20-tests</id>
      <properties>
        <line.tests.optional>false</line.tests.optional>
      </properties>
      <!-- As the manual sets a cluster up. Other builds compile against Flink's own, older version. -->
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.apache.commons</groupId>
            <artifactId>commons-lang3</artifactId>
            <version>3.18.0</version>
          </dependency>
        </dependencies>
      </dependencyManagement>
    </profile>
  </profiles>
</project>
