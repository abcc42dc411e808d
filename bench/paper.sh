#!/usr/bin/env bash
# ./run paper: trains the four models of Bahdanau, Cho and Bengio (2015) and writes the report on them.
set -eo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../scripts/setup.sh"
heed=${HEED:-$root/build/bin/heed}

usage() {
    cat <<'END'
Usage: ./run paper [CORPUS] [OPTIONS]

Trains RNNencdec-30, RNNsearch-30, RNNencdec-50 and RNNsearch-50, then writes report.html.
Stop it at any time: the same command continues.

  CORPUS          two parallel files or one table (default: the built-in corpus)
  --valid CORPUS  the pairs that choose each run's best model (default: held out from CORPUS)
  --test CORPUS   the pairs that the report scores (default: held out from CORPUS)
  --out DIR       for the runs and the report (default: runs/paper, or runs/paper-NAME for a corpus)

--beam, --length-penalty, --tokenize, --links, --units, --sentences and --title go to `heed report`.
Any other option goes to `heed train`, and replaces the recipe's: --max-steps 500, --tokenizer bpe.

Example: ./run paper train.en train.fr --test test.en test.fr
END
}

# Sorts the arguments: a word that is no option goes wherever the option before it went.
corpus=() valid=() test=() out=() training=() reporting=() reading=() threads=()
words=() list=corpus
for word in "$@"; do
    if [[ $word == --*=* ]]; then words+=("${word%%=*}" "${word#*=}"); else words+=("$word"); fi
done
for word in "${words[@]}"; do
    case $word in
    -h | --help) usage && exit ;;
    --train) list=corpus && continue ;;
    --valid | --test | --out) list=${word#--} && continue ;;
    --resume) continue ;;
    --model | --max-length) fail "paper sets $word itself, for each of its four models" ;;
    --beam | --length-penalty | --tokenize | --links | --units | --sentences | --title) list=reporting ;;
    --columns | --header | --no-header | --format) list=reading ;;
    --threads) list=threads ;;
    --*) list=training ;;
    esac
    case $list in
    corpus) corpus+=("$word") ;;
    valid) valid+=("$word") ;;
    test) test+=("$word") ;;
    out) out+=("$word") ;;
    training) training+=("$word") ;;
    reporting) reporting+=("$word") ;;
    reading) reading+=("$word") ;;
    threads) threads+=("$word") ;;
    esac
done
[[ ${#out[@]} -le 1 ]] || fail "--out takes one folder; CORPUS goes before the options"

given() { [[ " ${words[*]} " == *" $1 "* ]]; }
by_default() { given "$1" || training+=("$@"); }

if [[ ${#corpus[@]} -eq 0 || ${corpus[0]} == builtin:train ]]; then
    corpus=(builtin:train)
    [[ ${#valid[@]} -gt 0 ]] || valid=(builtin:valid)
    [[ ${#test[@]} -gt 0 ]] || test=(builtin:test)
    folder=${out[0]:-$root/runs/paper}
    expected="about five minutes on two cores"
    by_default --preset tiny
    given --epochs || by_default --max-steps 2000
else
    name=$(basename -- "${corpus[0]}")
    folder=${out[0]:-$root/runs/paper-${name%%.*}}
    expected="about an hour on two cores for sentences as long as Europarl's, and less for shorter ones"
    if ! given --preset; then
        training+=(--preset small)
        by_default --vocabulary-size 10000
        by_default --dropout 0.1
    fi
    by_default --lowercase
    by_default --distinct
    by_default --max-pairs 110000
    given --epochs || by_default --max-steps 3437
fi
if given --max-steps || given --epochs || given --preset; then
    expected="$expected, with the usual recipe; your options change that"
fi
if given "--tokenizer space" && ! given --tokenize; then reporting+=(--tokenize none); fi
given --overwrite || training+=(--resume)

echo "Expected time: $expected." >&2
echo "Everything goes into $folder. Ctrl-C stops; the same command continues." >&2

# The split is seeded, so a later sitting makes the same one.
if [[ ${#test[@]} -eq 0 ]]; then
    parts=$folder/corpus
    pairs=$("$heed" data "${corpus[@]}" "${reading[@]}" --print | wc -l)
    share=$((pairs / 20 + 1))
    "$heed" data "${corpus[@]}" "${reading[@]}" --split "$parts" --overwrite \
        --test-size $((share < 2000 ? share : 2000)) \
        --valid-size $((${#valid[@]} > 0 ? 0 : share < 500 ? share : 500)) >&2
    if [[ ${valid[0]} != none ]]; then
        [[ ${#valid[@]} -eq 0 ]] || "$heed" data "${valid[@]}" "${reading[@]}" --print >"$parts/valid.tsv"
        valid=("$parts/valid.tsv")
    fi
    corpus=("$parts/train.tsv") test=("$parts/test.tsv") reading=(--format tsv --no-header)
else
    "$heed" data "${test[@]}" "${reading[@]}" --print >/dev/null # a fault in it shows now, not after training
fi
[[ ${#valid[@]} -eq 0 ]] || training+=(--valid "${valid[@]}")

runs=()
for length in 30 50; do
    for model in encdec search; do
        runs+=("$folder/rnn$model-$length")
        printf '\n== RNN%s-%s (%s of 4)\n\n' $model $length ${#runs[@]} >&2
        "$heed" train --train "${corpus[@]}" --model rnn$model --max-length $length \
            --out "$folder/rnn$model-$length" "${training[@]}" "${reading[@]}" "${threads[@]}"
    done
done

printf '\n== The report\n\n' >&2
"$heed" report "${runs[@]}" --test "${test[@]}" --train "${corpus[@]}" --out "$folder/report.html" \
    "${reporting[@]}" "${reading[@]}" "${threads[@]}"
