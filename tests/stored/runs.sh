# The stored runs: for each, the command that began it, and a command that prints numbers which depend on its weights.
# $programs is the folder of `heed` and the projects.
# shellcheck shell=bash disable=SC2154,SC2034

runs=(transformer memory tuned classifier language-model gpt)

train() {
    local common=(--out "$1" --max-steps 12 --threads 1 "${@:2}")
    local small=(--min-count 1 --batch-size 2 --valid-every 4 --rate 0.03)
    case $1 in
    transformer)
        "$programs/heed" train --train pairs.tsv --valid pairs.tsv "${small[@]}" --model transformer --embedding 6 \
            --layers 1 --heads 2 --feed-forward 5 --tie-embeddings --average 0.5 --freeze decoder.output "${common[@]}"
        ;;
    memory)
        "$programs/heed" train --train line-breaks.tmx --valid from-french.tmx "${small[@]}" \
            --embedding 4 --hidden 4 --maxout 4 --alignment 3 "${common[@]}"
        ;;
    tuned) "$programs/heed" train --train pairs.tsv --valid pairs.tsv --init builtin:en-fr --batch-size 2 "${common[@]}" ;;
    classifier) "$programs/project-$1" train labels.csv --batch-size 4 --optimizer sgd --rate 0.3 "${common[@]}" ;;
    language-model) "$programs/project-$1" train text.txt --batch-size 2 --optimizer sgd --rate 0.3 "${common[@]}" ;;
    gpt) "$programs/project-$1" train text.txt --layers 1 --width 8 --heads 2 --feed-forward 6 --context 16 --rate 0.03 "${common[@]}" ;;
    esac
}

use() {
    case $1 in
    classifier) printf 'a good film\nthe meal was bad\n' | "$programs/project-$1" classify "$1" ;;
    language-model | gpt) "$programs/project-$1" sample "$1" --prompt "The " --length 40 --temperature 1 ;;
    *) "$programs/heed" score "$1" pairs.tsv ;;
    esac
}

# The losses in a run's log.
losses() { grep -o '"loss": *[0-9.e+-]*' "$1/log.jsonl" | cut -d: -f2; }
