# Completes the subcommands and options of karst and karst-sandbox from their own --help.
# shellcheck shell=bash

_karst() {
    local word=${COMP_WORDS[COMP_CWORD]} command=("$1") typed choices help
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
        help=$("${command[@]}" --help 2>/dev/null)
        choices=$(sed -n '/^subcommands:/I,$s/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
        [[ -n $typed ]] && grep -qxFe "$typed" <<<"$choices" && command+=("$typed")
    done
    [[ $word == -* ]] && choices=$(grep -oE -- '--[a-z][a-z-]*' <<<"$help" | sort -u)
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _karst karst karst-sandbox
