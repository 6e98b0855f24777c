# What ./firth and a release's bin/firth share: the choice of the JVM, its flags, and the archive of classes. They set
#   lib    the folder of the jars. Its file "classpath" has a line that names the build, then the jars in order
#   cache  a folder for archives, or nothing
#   name   what a user types to start Firth
# shellcheck shell=sh disable=SC2154,SC3013 # Every sh has test -ef, -nt and -ot.

if [ -n "${JAVA_HOME:-}" ]; then java=$JAVA_HOME/bin/java; else java=$(command -v java || true); fi
case $java in /* | '') ;; *) java=$PWD/$java ;; esac
if [ ! -x "$java" ]; then
  echo "Firth needs Java 17 or newer, and there is none ${JAVA_HOME:+in }${JAVA_HOME:-on the PATH}. Install one, or set JAVA_HOME." >&2
  exit 3
fi

# A JVM opens non-ASCII paths only in a UTF-8 locale. One that is named may not be installed, and this one always is.
if [ -d /proc/self ]; then LC_ALL=C.UTF-8; else LC_ALL=en_US.UTF-8; fi
export LC_ALL

# The last two keep newer JVMs from warning about the compression libraries.
always='-XX:+IgnoreUnrecognizedVMOptions -Xshare:auto -Xlog:disable -XX:-UsePerfData -Dhttp.maxConnections=32
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow'

launch() {
  # Most runs end before the optimizing compiler would pay for itself.
  compiler=-XX:TieredStopAtLevel=1
  opens='' state='' previous=''
  for word; do
    # Databricks' driver needs this for Arrow. Other runs go without, since it slows the JVM's start.
    case $word in conn:*) opens=--add-opens=java.base/java.nio=ALL-UNNAMED ;; esac
    case $word in --mend | --watch | compare | copy | run | serve) compiler=-XX:TieredStopAtLevel=4 ;; esac
    case $word in --state=*) state=${word#*=} ;; esac
    if [ "$previous" = --state ]; then state=$word; fi
    previous=$word
  done
  # So does a repeated comparison of files, which reads only what is new.
  if [ -s "$state" ] && [ -z "$opens" ]; then compiler=-XX:TieredStopAtLevel=1; fi
  # This collector uses every core, and gives up on a heap that is too small instead of thrashing.
  given="${FIRTH_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"
  case $given in *Use*GC*) collector='' ;; *) collector=-XX:+UseParallelGC ;; esac
  # Left to itself, the JVM would grow the young generation to gigabytes for garbage that a comparison soon drops.
  young=''
  case "${1:-} $given" in *-Xm* | *-XX:*) ;; 'compare '* | 'copy '* | 'run '*) young='-XX:MaxNewSize=128m -XX:GCTimeRatio=4' ;; esac
  if [ -t 2 ]; then terminal=true; else terminal=false; fi
  if [ -t 0 ] && [ -t 1 ]; then keyboard=true; else keyboard=false; fi

  if ! find_archive; then
    require_java
    read_classpath
    # In a shell of its own, whose failure only costs the fast start.
    if [ -n "$cache" ]; then (make_archive) >&2 || true; fi
  fi
  if find_archive; then classes=@$archive/flags; else classes=--class-path=$classpath; fi

  set -f
  # shellcheck disable=SC2086
  exec "$java" $always "$classes" $compiler $collector $young $opens -Dfirth.terminal=$terminal \
    -Dfirth.keyboard=$keyboard "-Dfirth.command=$name" ${FIRTH_OPTS:-} dev.firth.cli.Main "$@"
}

require_java() {
  if ! banner=$("$java" -version 2>&1); then
    printf '%s does not start. Mend it, or set JAVA_HOME to another.\n%s\n' "$java" "$banner" >&2
    exit 3
  fi
  version=${banner#*version \"}
  version=${version%%\"*}
  case ${version%%[!0-9]*} in
    [0-9] | 1[0-6])
      echo "Firth needs Java 17 or newer, and $java is $version. Install one, or set JAVA_HOME." >&2
      exit 3
      ;;
  esac
}

read_classpath() {
  case $lib in *:*)
    echo "Java cannot load from $lib, whose path has a colon. Move Firth to another folder." >&2
    exit 3
    ;;
  esac
  classpath=''
  {
    read -r _
    while IFS= read -r jar; do classpath=${classpath:+$classpath:}$lib/$jar; done
  } <"$lib/classpath"
}

# An archive fits only the JVM that made it, and only those jars at that place.
find_archive() {
  [ -n "$cache" ] || return 1
  for archive in "$cache"/jvm.*; do
    if [ -f "$archive/flags" ] && [ "$archive/java" -ef "$java" ] && [ "$archive/lib" -ef "$lib" ] &&
      is_current "$archive"; then return 0; fi
  done
  return 1
}

# Whether the JVM and the jars that an archive links to are still as they were.
is_current() {
  same_time "$1/java" "$1/java.time" && same_time "$1/lib/classpath" "$1/lib.time" &&
    read -r was <"$1/lib.time" && read -r is <"$1/lib/classpath" && [ "$was" = "$is" ]
}

same_time() {
  [ -f "$1" ] && [ -f "$2" ] && [ ! "$1" -nt "$2" ] && [ ! "$1" -ot "$2" ]
}

# The link names its holder, so that the lock of a killed launcher can be taken over.
try_lock() {
  if holder=$(readlink "$1") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$1"; fi
  ln -s "$$" "$1" 2>/dev/null
}

# Archives the classes of a training run, which more than halves the time of a small command. Those that start
# meanwhile do not wait for it.
make_archive() {
  mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ] || return 1
  # A process ID may have been given out again.
  find "$cache/lock" -mmin +30 -exec rm -f {} + 2>/dev/null
  try_lock "$cache/lock" || return 1
  draft=''
  trap 'rm -rf "$draft" "$cache/lock"' EXIT
  trap 'exit 1' HUP INT TERM
  find_archive && return
  for old in "$cache"/jvm.*; do
    if [ ! -f "$old/flags" ] || ! is_current "$old"; then rm -rf "$old"; fi
  done

  draft=$(mktemp -d "$cache/jvm.XXXXXX") || return 1
  real=$java
  while [ -L "$real" ]; do
    link=$(readlink "$real")
    case $link in /*) real=$link ;; *) real=${real%/*}/$link ;; esac
  done
  chmod 755 "$draft" && ln -s "$real" "$draft/java" && touch -r "$real" "$draft/java.time" &&
    ln -s "$lib" "$draft/lib" && head -n 1 "$lib/classpath" >"$draft/lib.time" &&
    touch -r "$lib/classpath" "$draft/lib.time" && is_current "$draft" &&
    quoted "--class-path=$classpath" >"$draft/next" || return 1

  echo "Preparing a fast start..."
  # shellcheck disable=SC2086
  if "$java" $always "@$draft/next" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=$draft/classes" \
    dev.firth.cli.Training "$draft/tables" </dev/null >"$draft/log" 2>&1 &&
    "$java" $always "@$draft/next" -Xshare:dump "-XX:SharedClassListFile=$draft/classes" \
      "-XX:SharedArchiveFile=$draft/classes.jsa" </dev/null >>"$draft/log" 2>&1; then
    quoted "-XX:SharedArchiveFile=$draft/classes.jsa" >>"$draft/next" || return 1
  else
    rm -f "$draft/classes.jsa"
    echo "Firth will start more slowly than it could. $draft/log tells why; remove its folder to try again."
  fi
  rm -rf "$draft/tables" "$draft/classes"
  mv "$draft/next" "$draft/flags" && draft=''
}

# Quotes a value for a Java argument file.
quoted() {
  printf '"%s"\n' "$(printf '%s' "$1" | sed 's/[\\"]/\\&/g')"
}
