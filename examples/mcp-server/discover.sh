#!/usr/bin/env bash
# Saves what an MCP server says of itself in discovery/REVISION/, for the gates to read.
# usage: discover.sh URL REVISION
set -euo pipefail
url=$1 revision=$2 folder=discovery/$2
mkdir -p "$folder"
client='{"name":"reqmatrix-discover","version":"1"}'
headers=(-H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream')

# A reply is either JSON, or an event stream whose last data line is.
ask() {
  curl -sS --max-time 30 -D "$folder/.headers" "${headers[@]}" -H "Mcp-Method: $1" "$url" \
    -d "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"$1\",\"params\":$2}" |
    awk '/^data: ./ { event = substr($0, 7) } { all = all $0 "\n" } END { print event ? event : all }'
}

if ((${revision%%-*} < 2026)); then
  ask initialize "{\"protocolVersion\":\"$revision\",\"capabilities\":{},\"clientInfo\":$client}" >"$folder/capabilities.json"
  session=$(tr -d '\r' <"$folder/.headers" | grep -i '^mcp-session-id:' || true)
  headers+=(-H "MCP-Protocol-Version: $revision" ${session:+-H "$session"})
  curl -sS --max-time 30 "${headers[@]}" "$url" -d '{"jsonrpc":"2.0","method":"notifications/initialized"}' >/dev/null
  params='{}'
else
  key=io.modelcontextprotocol
  params="{\"_meta\":{\"$key/protocolVersion\":\"$revision\",\"$key/clientInfo\":$client,\"$key/clientCapabilities\":{}}}"
  headers+=(-H "MCP-Protocol-Version: $revision")
  ask server/discover "$params" >"$folder/capabilities.json"
fi
for list in tools prompts resources resources/templates; do
  ask "$list/list" "$params" >"$folder/${list/\//-}.json"
done
rm "$folder/.headers"
