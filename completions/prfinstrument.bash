# shellcheck shell=bash
# The help lists the layers on the lines below the option's own.
_prfinstrument_layers() {
    "$1" --help | sed -n '/--layers/,/--locks/{/--/d; s/,//g; s/ or\( \|$\)/ /; p;}'
}

_prfinstrument() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local options='--config --layers --locks --classpath --jdk --constructors --strict --limit --list --init
        --jdk-patch --no-runtime --runtime-jar --summary --jobs --quiet --verbose --version --help'
    COMPREPLY=()
    case $previous in
    --layers) mapfile -t COMPREPLY < <(compgen -W "all $(_prfinstrument_layers "$1")" -- "$word") ;;
    --limit | --jobs | -j) compopt +o default ;;
    *) [[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word") ;;
    esac
}
complete -o default -F _prfinstrument prfinstrument
