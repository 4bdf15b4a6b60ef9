<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.kindling</groupId>
    <artifactId>kindling-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>kindling-proto</artifactId>
  <description>The messages of Spark Connect that Kindling uses, generated into a package of Kindling's own.</description>

  <properties>
    <module.name>dev.kindling.proto</module.name>
    <!-- All of this module is generated and internal. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
    </dependency>
    <!-- For the generated stubs, which only tests use. -->
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-protobuf</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-stub</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>unpack-protos</id>
            <phase>initialize</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-connect-client-jvm_2.13</artifactId>
                  <version>${spark.version}</version>
                </artifactItem>
              </artifactItems>
              <includes>spark/connect/*.proto</includes>
              <excludes>**/example_plugins.proto</excludes>
              <outputDirectory>${project.build.directory}/protos</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>prune</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <java sourcefile="${project.basedir}/src/build/Prune.java" classpathref="maven.compile.classpath"
                    fork="true" failonerror="true">
                  <arg file="${project.basedir}/src/build/used.txt"/>
                  <arg file="${project.build.directory}/whole.binpb"/>
                  <arg file="${project.build.directory}/used.binpb"/>
                </java>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <version>3.10.3</version>
        <configuration>
          <protocVersion>${protoc.version}</protocVersion>
          <incrementalCompilation>false</incrementalCompilation>
          <ignoreProjectDependencies>true</ignoreProjectDependencies>
          <importDependencies>
            <importDependency>
              <groupId>com.google.protobuf</groupId>
              <artifactId>protobuf-java</artifactId>
              <version>${protobuf.version}</version>
            </importDependency>
          </importDependencies>
        </configuration>
        <executions>
          <execution>
            <id>describe-spark</id>
            <phase>initialize</phase>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <sourceDirectories>
                <sourceDirectory>${project.build.directory}/protos</sourceDirectory>
              </sourceDirectories>
              <javaEnabled>false</javaEnabled>
              <outputDescriptorFile>${project.build.directory}/whole.binpb</outputDescriptorFile>
              <outputDescriptorIncludeImports>true</outputDescriptorIncludeImports>
            </configuration>
          </execution>
          <execution>
            <id>generate-spark</id>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <sourceDirectories>
                <sourceDirectory>${project.build.directory}/none</sourceDirectory>
              </sourceDirectories>
              <sourceDescriptorPaths>
                <sourceDescriptorPath>${project.build.directory}/used.binpb</sourceDescriptorPath>
              </sourceDescriptorPaths>
              <excludes>
                <exclude>google/**</exclude>
              </excludes>
              <cleanOutputDirectories>true</cleanOutputDirectories>
              <binaryMavenPlugins>
                <binaryMavenPlugin>
                  <groupId>io.grpc</groupId>
                  <artifactId>protoc-gen-grpc-java</artifactId>
                  <version>${grpc.version}</version>
                </binaryMavenPlugin>
              </binaryMavenPlugins>
            </configuration>
          </execution>
          <execution>
            <id>generate-error-details</id>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- All code here is generated, so no checker runs on it. -->
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <failOnWarning>false</failOnWarning>
          <showWarnings>false</showWarnings>
          <debuglevel>source</debuglevel>
          <compilerArgs combine.self="override"/>
          <annotationProcessorPaths combine.self="override"/>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
