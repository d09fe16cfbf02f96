# shellcheck shell=bash
# Commands, options and their choices are read from --help, so that they are written down once.

_gpscope() {
  local program=$1 word=$2 previous=$3 help commands candidates=
  help=$("$program" --help)
  commands=$(sed -n '/^Commands:/,$s/^  \([a-z]*\).*/\1/p' <<<"$help")
  if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
    help=$("$program" "${COMP_WORDS[1]}" --help)
  fi

  if [[ $word == -* ]]; then
    candidates=$(sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
  elif [[ $previous == --* ]]; then
    candidates=$(awk -v option="$previous" '$1 == option && $2 ~ /\|/ { gsub(/\|/, "\n", $2); print $2 }' <<<"$help")
  elif ((COMP_CWORD == 1)); then
    candidates=$commands$'\n'$(compgen -f -- "$word")
  fi

  COMPREPLY=()
  local candidate
  while IFS= read -r candidate; do
    [[ -n $candidate && $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
  done <<<"$candidates"
  return 0
}

complete -o default -o filenames -F _gpscope gpscope
