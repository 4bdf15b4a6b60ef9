<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: its own dependency management must not reach the builds that import this. -->
  <groupId>dev.kindling</groupId>
  <artifactId>kindling-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Kindling's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-proto</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-frame</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-files</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-udf-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-polyglot</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-pins</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-databricks</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.kindling</groupId>
        <artifactId>kindling-local</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- So that `mvn spotless:apply` can name the plugin in every module. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
