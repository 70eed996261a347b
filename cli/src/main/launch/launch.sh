# shellcheck shell=bash disable=SC2034
# What the launchers of a release and of a checkout share. They set $home, the folder of sluice.jar.

fail() {
  echo "sluice: $1" >&2
  exit 1
}

release=25
jar=${home:?}/sluice.jar
java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail "Java $release or later is needed. Install it, or set JAVA_HOME to it."
# A start-up cache fits only the JVM that made it.
own_cache=$home/startup/${java//\//_}

# Under any other locale the JVM cannot open files whose names are not ASCII. macOS always uses UTF-8.
[[ $OSTYPE == darwin* ]] || export LC_ALL=C.UTF-8

require_release() {
  [[ $("$java" -version 2>&1) =~ version\ \"(1\.)?([0-9]+) ]] ||
    fail "$java does not run. Install Java $release or later, or set JAVA_HOME to it."
  ((BASH_REMATCH[2] >= release)) ||
    fail "Java $release or later is needed, but $java is Java ${BASH_REMATCH[2]}. Set JAVA_HOME to a newer one."
}

same_time() {
  [[ -f $2 && ! $1 -nt $2 && ! $1 -ot $2 ]]
}

# An unpacked file keeps its date, so a replaced one may be older than the cache. The cache also holds the jars' paths.
cache_is_fresh() {
  local made_for
  same_time "$java" "$1/java" && same_time "$jar" "$1/jar" && IFS= read -r made_for <"$1/jar" && [[ $made_for == "$jar" ]]
}

# A failure is stamped too, so that it is not repeated at every start. Status 75 says that another is at work.
make_cache() {
  local status=0
  "$java" -cp "$jar" io.sluice.cli.pack.StartupCache "$1" </dev/null || status=$?
  if ((status <= 1)); then
    touch -r "$java" "$1/java"
    echo "$jar" >"$1/jar"
    touch -r "$jar" "$1/jar"
  fi
  return $status
}

# Takes the folder of a fresh cache, or '', and then Sluice's arguments.
launch() {
  local cache=$1 options=("@$home/bin/jvm.options")
  shift
  [[ $OSTYPE != linux* ]] || options+=("@$home/bin/linux.options")
  if [[ $cache && $cache != *:* && -s $cache/rest.jsa ]]; then
    options+=("-XX:SharedArchiveFile=$cache/start.aot:$cache/rest.jsa")
  fi
  set -f
  # shellcheck disable=SC2086 # a list of options
  exec "$java" "${options[@]}" ${SLUICE_JAVA_OPTS:-} -jar "$jar" "$@"
}
