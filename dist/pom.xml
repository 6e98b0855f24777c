<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.firth</groupId>
    <artifactId>firth</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>firth-dist</artifactId>
  <description>Packs the release</description>

  <properties>
    <!-- Whether to write the list of shipped dependencies anew, instead of checking it. -->
    <record>false</record>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.firth</groupId>
      <artifactId>firth-api</artifactId>
    </dependency>
    <dependency>
      <!-- Only so that its jar is made first. -->
      <groupId>dev.firth</groupId>
      <artifactId>firth-spark</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The assembly plugin would compress the jars a second time, which takes longer than compiling them. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-Drecord=${record}</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>dev.firth.dist.Release</argument>
                <argument>${maven.multiModuleProjectDirectory}</argument>
                <argument>${project.version}</argument>
                <argument>${settings.localRepository}</argument>
                <argument>${project.build.outputTimestamp}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
