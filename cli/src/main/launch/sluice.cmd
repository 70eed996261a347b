@echo off
rem Runs Sluice on Windows. "sluice --prepare" makes the start-up cache beside it, for all users.
setlocal DisableDelayedExpansion

for %%F in ("%~dp0..") do set "_home=%%~fF"
if exist "%_home%\sluice.jar" goto at_home
rem This is a symbolic link, and DIR tells where it leads.
pushd "%~dp0"
for /f "tokens=2 delims=[]" %%T in ('dir /al "%~nx0"') do for %%F in ("%%T\..\..") do set "_home=%%~fF"
popd

:at_home
set "_jar=%_home%\sluice.jar"
for %%F in (java.exe) do set "_java=%%~$PATH:F"
if defined JAVA_HOME set "_java=%JAVA_HOME%\bin\java.exe"
if not exist "%_java%" goto no_java

rem A start-up cache fits only the JVM and the jar that made it, so it is named after their sizes, dates and place.
for %%J in ("%_java%") do for %%S in ("%_jar%") do set "_key=%%~zJ-%%~tJ-%%~zS-%%~tS"
set "_key=%_key::=%"
set "_key=%_key:/=%"
set "_key=%_home::=%\%_key: =%"
set "_cache=%_home%\startup\%_key%"
set _shared=
if "%~1"=="--prepare" goto check
if exist "%_cache%\rest.jsa" goto cached
set "_cache=%LOCALAPPDATA%\sluice\startup\%_key%"
if exist "%_cache%\rest.jsa" goto cached

:check
rem An older Java does not know these options.
"%_java%" "@%_home%\bin\jvm.options" -version >nul 2>&1
if errorlevel 1 goto no_java
if "%~1"=="--prepare" goto prepare
rem This start goes without. A failure leaves its log, and is not repeated.
if not exist "%_cache%\log" start "" /b /low "%_java:java.exe=javaw.exe%" -cp "%_jar%" io.sluice.cli.pack.StartupCache "%_cache%"
goto launch

:cached
set _shared="-XX:SharedArchiveFile=%_cache%\start.aot;%_cache%\rest.jsa"

:launch
"%_java%" "@%_home%\bin\jvm.options" %_shared% %SLUICE_JAVA_OPTS% -jar "%_jar%" %*
exit /b %errorlevel%

:prepare
"%_java%" -cp "%_jar%" io.sluice.cli.pack.StartupCache "%_cache%"
exit /b %errorlevel%

:no_java
>&2 echo sluice: Java 25 or later is needed. Install it, or set JAVA_HOME to it.
exit /b 1
