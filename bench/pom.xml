<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.firth</groupId>
    <artifactId>firth</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>firth-bench</artifactId>
  <description>Times Firth beside its peers. Never shipped</description>

  <dependencies>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.zonky.test</groupId>
      <artifactId>embedded-postgres</artifactId>
    </dependency>
  </dependencies>
</project>
