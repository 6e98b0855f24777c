# Builds for ./firth, which sources this in the checkout's root with $root, $stage and $lib set.
# shellcheck shell=sh disable=SC2154

prepare() {
  require_java
  mkdir -p "$root/target"
  lock=$root/target/launcher.lock
  until try_lock "$lock"; do
    if [ ! -w "$root/target" ]; then
      echo "Firth must be built, and $root/target is not writable."
      exit 3
    fi
    sleep 1
  done
  trap 'rm -f "$lock"' EXIT
  is_built || build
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
  # One of another version would be taken for it.
  rm -f cli/target/firth-cli-*.jar
  if ! mvn -B -q -Dstyle.color=never -Dmaven.test.skip=true -pl cli -am package </dev/null; then
    echo "The build failed."
    exit 3
  fi
  rm -rf "$stage"
  mkdir -p "$lib"
  echo checkout >"$lib/classpath"
  { ls cli/target/firth-cli-*.jar && tr : '\n' <cli/target/classpath && echo; } | while IFS= read -r jar; do
    cp "$jar" "$lib/"
    echo "${jar##*/}"
  done >>"$lib/classpath"
  cp -R rows/target/bundled links/target/bundled "$lib/"
  mv "$root/target/launcher.started" "$stage/built"
}
