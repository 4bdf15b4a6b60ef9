@echo off
rem Runs the kindling command from the jars beside this script. Honours JAVA_HOME and KINDLING_JAVA_OPTS.
setlocal
set "KINDLING_JAVA=java"
if defined JAVA_HOME set "KINDLING_JAVA=%JAVA_HOME%\bin\java"
"%KINDLING_JAVA%" -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow %KINDLING_JAVA_OPTS% -cp "%~dp0..\lib\*" dev.kindling.cli.Main %*
exit /b %ERRORLEVEL%
