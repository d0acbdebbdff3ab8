# bash completion for prftrace
# shellcheck shell=bash

_prftrace() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]}
    local metrics='total self calls errors mean p50 p95 p99 max cpu waiting charged'
    local groups='method id class package layer endpoint'
    local reads='--method --id --thread --from --to --all --process --output'
    local options='' formats='text csv json' words=''
    COMPREPLY=()

    # bash splits --sort=self at the equals sign.
    if [ "$word" = = ]; then
        word=''
    elif [ "$previous" = = ]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $command in
    report) options="$reads --format --no-samples --walltime --sort --group --limit" ;;
    tree) options="$reads --format --no-samples --walltime --callers --depth --min" ;;
    slow) options="$reads --format --no-samples --walltime --limit --depth --min --unfinished" ;;
    errors | sql) options="$reads --format --limit" ;;
    locks)
        options='--all --process --output --format --sort --group --lock --limit'
        metrics='count time hold wait' groups='lock class site waiter holder'
        ;;
    diff) options="$reads --format --no-samples --walltime --by --fail-over --noise --limit" ;;
    html) options="$reads --no-samples --walltime" ;;
    dump) options="$reads --name --cut" ;;
    export) options="$reads --format --no-samples --shortest" formats='chrome folded otlp' ;;
    set) options='--all --process' words='level= threshold= cpu= adaptive=' ;;
    tune) options='--all --process --output' ;;
    esac

    if [ "$COMP_CWORD" = 1 ]; then
        words='report tree slow errors sql locks diff html dump export set tune'
        [[ $word != -* ]] || words='--help --version'
    else
        case $previous in
        --sort | -s | --by) words=$metrics ;;
        --group | -g) words=$groups ;;
        --format) words=$formats ;;
        --name) words='signature method class package' ;;
        --cut) words='front back center none' ;;
        level) words='off A B C' ;;
        cpu) words='true false' ;;
        adaptive) words='auto true false' ;;
        --output | -o | --walltime)
            compopt -o default
            return
            ;;
        --method | -m | --callers | -c | --id | --thread | --from | --to | --process | --limit | -n | \
            --lock | --depth | -d | --min | --fail-over | --noise | --shortest | threshold) return ;;
        *)
            if [[ $word == -* ]]; then
                words="$options --help"
            else
                compopt -o plusdirs ${words:+-o nospace}
            fi
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -F _prftrace prftrace
