#!/usr/bin/env bash
exec 3>"${0%/*}/bats.xml"
planned=0 begun=0 file='' number='' name='' verdict='' message='' retried=''

escaped() {
  printf %s "$1" | LC_ALL=C sed 's/&/\&amp;/g; s/</\&lt;/g; s/"/\&quot;/g'
}

# Writes the case that is open, and opens one with this name, verdict and message.
next_case() {
  if [[ $verdict ]]; then
    printf '<testcase file="%s" name="%s">' "$(escaped "$file")" "$(escaped "$name")"
    [[ $verdict == passed ]] || printf '<%s>%s</%s>' "$verdict" "$(escaped "$message")" "$verdict"
    printf '%s</testcase>\n' "$retried"
  fi >&3
  name=$1 verdict=$2 message=$3 retried=''
}

echo '<testsuites><testsuite name="bats">' >&3
while IFS= read -r line; do
  printf '%s\n' "$line"
  case $line in
  1..*) [[ $file ]] || planned=${line#1..} ;;
  'suite '*)
    next_case '' '' ''
    file=${line#suite }
    file=${file#"$PWD"/}
    printf '</testsuite><testsuite name="%s">\n' "$(escaped "$file")" >&3
    ;;
  "begin $number "*) retried='<flakyFailure/>' ;;
  'begin '*)
    line=${line#begin }
    number=${line%% *} begun=$((begun + 1))
    next_case "${line#* }" failure $'the test ended without a result\n'
    ;;
  "ok $number $name"*' # skip'*) verdict=skipped message=${line##*' # skip'} ;;
  "ok $number $name"*) verdict=passed ;;
  "not ok $number $name"*) verdict=failure message='' ;;
  'not ok '*)
    next_case '' failure "${line#not ok * }"$'\n'
    planned=0
    ;;
  '# '*) message+=${line#'# '}$'\n' ;;
  esac
done
[[ $begun -ge $planned ]] || next_case '' failure "only $begun of $planned tests began"
next_case '' '' ''
echo '</testsuite></testsuites>' >&3
