# The slow half of the launcher, which sources it in the checkout's root with $root, $stage and $java set.
# shellcheck shell=sh disable=SC2154

prepare() {
  mkdir -p "$root/target"
  lock=$root/target/launcher.lock
  # The link names its holder, so that the lock of a killed launcher can be taken over.
  until ln -s "$$" "$lock" 2>/dev/null; do
    if [ ! -w "$root/target" ]; then
      echo "Firth must be built, and $root/target is not writable."
      exit 3
    fi
    holder=$(readlink "$lock" || true)
    if [ -n "$holder" ] && ! kill -0 "$holder" 2>/dev/null; then rm -f "$lock"; else sleep 1; fi
  done
  trap 'rm -f "$lock"' EXIT
  is_built || build
  find_jvm || train
  rm -f "$lock"
  trap - EXIT
}

# The jars are copied, so that a later Maven run neither changes them under a running sync nor spoils the archive.
build() {
  if ! command -v mvn >/dev/null; then
    echo "Firth must be built, which needs Maven 3.8 or newer on the PATH."
    exit 3
  fi
  echo "Building Firth..."
  printf '%s\n' "$root" >"$root/target/launcher.started"
  if ! mvn -B -q -Dstyle.color=never -Dmaven.test.skip=true -pl cli -am package </dev/null; then
    echo "The build failed."
    exit 3
  fi
  rm -rf "$stage"
  mkdir -p "$stage/lib"
  { ls cli/target/firth-cli-*.jar && tr : '\n' <cli/target/classpath && echo; } | while IFS= read -r jar; do
    cp "$jar" "$stage/lib/"
    printf '%s:' "$stage/lib/${jar##*/}"
  done >"$stage/classpath"
  cp -R rows/target/bundled links/target/bundled "$stage/lib/"
  mv "$root/target/launcher.started" "$stage/built"
}

# Quotes a value for a Java argument file.
quoted() {
  printf '"%s"\n' "$(printf '%s' "$1" | sed 's/[\\"]/\\&/g')"
}

# Archives the classes that a sync loads, which more than halves the time of a small one. Firth runs without it too.
train() {
  echo "Preparing a fast start..."
  jvm=$(mktemp -d "$stage/jvm.XXXXXX")
  chmod 755 "$jvm"
  # A hard link or a copy would not follow an upgrade of the JDK.
  ln -s "$java" "$jvm/java"
  {
    echo -Xshare:auto -Xlog:disable -XX:-UsePerfData -XX:+IgnoreUnrecognizedVMOptions -Dhttp.maxConnections=32
    # Newer JVMs warn on stderr about the compression libraries unless told that they are wanted.
    for flag in --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow; do
      if "$java" "$flag" -version >/dev/null 2>&1; then echo "$flag"; fi
    done
    echo -cp
    quoted "$(sed 's/:$//' "$stage/classpath")"
  } >"$jvm/draft"
  if "$java" "@$jvm/draft" -XX:TieredStopAtLevel=1 "-XX:DumpLoadedClassList=$jvm/classes" \
    dev.firth.cli.Training "$jvm/tables" </dev/null >"$jvm/log" 2>&1 &&
    "$java" "@$jvm/draft" -Xshare:dump "-XX:SharedClassListFile=$jvm/classes" \
      "-XX:SharedArchiveFile=$jvm/classes.jsa" >>"$jvm/log" 2>&1; then
    quoted "-XX:SharedArchiveFile=$jvm/classes.jsa" >>"$jvm/draft"
  else
    echo "Firth will start more slowly than it could. $jvm/log tells why."
  fi
  rm -rf "$jvm/tables"
  mv "$jvm/draft" "$jvm/flags"
}
