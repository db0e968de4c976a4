#!/usr/bin/env bash
# Saves what an MCP server says of itself in discovery/REVISION/, for the gates to read.
# usage: discover.sh URL REVISION
set -euo pipefail
url=${1:?usage: discover.sh URL REVISION} revision=${2:?usage: discover.sh URL REVISION}
# Replies are kept only once all have come, so that a failure leaves the earlier ones whole.
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
client='{"name":"reqmatrix-discover","version":"1"}'
headers=(-H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream')

# A reply is either JSON, or an event stream whose last data line is.
ask() {
  curl -sS --max-time 30 -D "$folder/.headers" "${headers[@]}" -H "Mcp-Method: $1" "$url" \
    -d "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"$1\",\"params\":$2}" |
    awk '/^data: ?[{]/ { event = substr($0, index($0, "{")) } { all = all $0 "\n" } END { print event ? event : all }'
}

# usage: require PATTERN, which the reply with the capabilities must match
require() {
  tr -d ' \t\r\n' <"$folder/capabilities.json" | grep "$1" >/dev/null && return
  echo "$url does not speak $revision. It answered: $(head -c 300 "$folder/capabilities.json")" >&2
  echo "Take $revision out of reqmatrix.toml, and delete overrides/gates-$revision.toml." >&2
  exit 1
}

if ((${revision%%-*} < 2026)); then
  ask initialize "{\"protocolVersion\":\"$revision\",\"capabilities\":{},\"clientInfo\":$client}" >"$folder/capabilities.json"
  require "\"protocolVersion\":\"$revision\""
  session=$(tr -d '\r' <"$folder/.headers" | grep -i '^mcp-session-id:' || true)
  headers+=(-H "MCP-Protocol-Version: $revision" ${session:+-H "$session"})
  curl -sS --max-time 30 "${headers[@]}" "$url" -d '{"jsonrpc":"2.0","method":"notifications/initialized"}' >/dev/null
  params='{}'
else
  key=io.modelcontextprotocol
  params="{\"_meta\":{\"$key/protocolVersion\":\"$revision\",\"$key/clientInfo\":$client,\"$key/clientCapabilities\":{}}}"
  headers+=(-H "MCP-Protocol-Version: $revision")
  ask server/discover "$params" >"$folder/capabilities.json"
  require '"capabilities":'
fi
for list in tools prompts resources resources/templates; do
  ask "$list/list" "$params" >"$folder/${list/\//-}.json"
done
mkdir -p "discovery/$revision"
mv "$folder"/*.json "discovery/$revision"
echo "Wrote discovery/$revision"
