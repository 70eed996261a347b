# shellcheck shell=bash disable=SC2034
# What the checks of the packages share: a scratch folder with a small lake, and one server at a time. Needs Linux.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || { kill $server && wait $server; } || true; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
install -d -m 1777 "$scratch/writable"
mkdir "$scratch/lake"
printf 'id,name\n1,Astoria\n2,Inwood\n3,Jamaica\n' >"$scratch/lake/zones.csv"
port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close() })')
url=http://127.0.0.1:$port
secret=$(node -p 'crypto.randomUUID()')

# Root could write to a read-only folder.
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --reuid=10001 --regid=10001 --clear-groups)

fail() {
  echo "${0##*/}: $1" >&2
  cat "$scratch/log" >&2
  exit 1
}

get() {
  curl --fail --silent --show-error --globoff --noproxy '*' --max-time 60 --header "X-API-Key: $secret" "$@"
}

# Takes variables and a command, which gets no others, and returns once it answers.
start() {
  "${unprivileged[@]}" env -i "$@" >"$scratch/log" 2>&1 &
  server=$!
  for _ in {1..600}; do
    if get --output /dev/null "$url/health" 2>/dev/null; then return; fi
    kill -0 $server || break
    sleep 0.1
  done
  fail "the server did not start"
}

stop() {
  local stopping=$server
  server=
  [[ -z $stopping ]] || { kill "$stopping" && wait "$stopping"; } || fail "the server did not stop cleanly"
}

expect() {
  [[ $1 == *"$2"* ]] || fail "expected $2, but got $1"
}

expect_lake() {
  expect "$(get "$url/api/zones?id=2")" '{"value":[{"id":2,"name":"Inwood"}]}'
  expect "$(get "$url/sql" --data 'SELECT count(*) AS n FROM zones')" '{"value":[{"n":3}]}'
  ! grep -E 'WARN|ERROR' "$scratch/log" || fail "the server complained"
}

# The JVM passes over a start-up cache that does not fit, in silence.
expect_fast_start() {
  "${unprivileged[@]}" grep -q 'rest\.jsa' "/proc/$server/maps" || fail "the start-up cache is not in use"
}

unpack_release() {
  mkdir -p "$1"
  tar -xzf cli/target/sluice-*.tar.gz -C "$1" --strip-components=1
  chmod -R a-w "$1"
}
