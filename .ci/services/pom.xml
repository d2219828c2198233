<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.icewake.services</groupId>
  <artifactId>services</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>The class paths of the servers and engines that the services profile runs. They clash, so each has its own.</description>

  <modules>
    <module>flink</module>
    <module>flink-1.20</module>
    <module>hdfs</module>
    <module>hive</module>
    <module>hive4</module>
    <module>kafka</module>
    <module>paimon</module>
    <module>rest</module>
    <module>spark</module>
  </modules>

  <properties>
    <iceberg.version>1.12.0</iceberg.version>
    <hadoop.version>3.4.2</hadoop.version>
    <slf4j.version>2.0.17</slf4j.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <configuration>
          <outputFile>${icewake.services}/${project.artifactId}.classpath</outputFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
