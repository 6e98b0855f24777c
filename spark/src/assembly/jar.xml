<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>whole</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <!-- The one interface that Spark's class loader and Firth's share. -->
    <fileSet>
      <directory>${project.parent.basedir}/rows/target/classes</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>dev/firth/rows/cluster/Transport.class</include>
        <include>dev/firth/rows/cluster/Transport$*.class</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.parent.basedir}/rows/target/bundled</directory>
      <outputDirectory>lib/bundled</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.parent.basedir}/links/target/bundled</directory>
      <outputDirectory>lib/bundled</outputDirectory>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <!-- Only the server and the SQL shell load these. -->
      <excludes>
        <exclude>org.duckdb:*</exclude>
        <exclude>org.eclipse.jetty:*</exclude>
        <exclude>org.jline:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
