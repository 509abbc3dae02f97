# Bash completion for vcop. Commands, options and programs come from vcop itself, so they cannot go stale.

_vcop() {
  local line=${COMP_LINE:0:COMP_POINT} vcop=${1/#\~/$HOME} word=$2 command=${COMP_WORDS[1]} option= words=
  # Bash splits NAME=FILE into three words, so the option is looked for in the line.
  [[ $line =~ [[:space:]](-[-[:alpha:]]+)[[:space:]=]+([^-[:space:]][^[:space:]]*)?$ ]] && option=${BASH_REMATCH[1]}
  [[ $word == = ]] && word=
  COMPREPLY=()

  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    words=$("$vcop" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  elif [[ $word == -* ]]; then
    words="--help $("$vcop" help "$command" 2>/dev/null | sed -nE 's/^  (-., )?(-[^ ]+).*/\2/p' | sed 's/NAME$//')"
  else
    case $option in
      --engine) words='auto reference jit' ;;
      --fill) words=random ;;
      --in | --out | --expect | --report | --trace | --diff | --junit | --script | -o | -I) ;;
      *) [[ $word && $command =~ ^(run|profile|debug|asm)$ ]] && words=$("$vcop" list | cut -d ' ' -f 1 | sed 'p; s|.*/||') ;;
    esac
    compopt -o filenames 2>/dev/null
    [[ $option == --engine || $option == --fill ]] || mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _vcop vcop
