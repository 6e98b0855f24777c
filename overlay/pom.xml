<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.firth</groupId>
    <artifactId>firth</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>firth-overlay</artifactId>
  <description>Plans scans from a local cache of manifests</description>

  <dependencies>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-common</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-bridge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
