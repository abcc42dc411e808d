#!/usr/bin/env bash
# Trains an English-French RNNsearch on Europarl and Tatoeba, in about ten hours of one core.
# The same command continues a run that was stopped.
set -euo pipefail
if [[ $# -lt 6 ]]; then
    echo "Usage: bash $0 HEED FOLDER EUROPARL.en EUROPARL.fr TATOEBA NEWSTEST_FOLDER [OPTIONS OF heed train]" >&2
    exit 2
fi
heed=$1 folder=$2 europarl=("$3" "$4") tatoeba=$5 news=$6

# Tatoeba is small, so it comes five times, each varied in another way. The model writes one kind of apostrophe.
if [[ ! -f $folder/train.tsv ]]; then
    "$heed" data "$tatoeba" --split "$folder/tatoeba" --valid-size 1000 --test-size 2000 --overwrite
    {
        "$heed" data "${europarl[@]}" --print --vary 0.15
        for seed in 1 2 3 4 5; do "$heed" data "$folder/tatoeba/train.tsv" --print --vary 0.4 --seed "$seed"; done
    } | sed "s/’/'/g" >"$folder/partial.tsv"
    mv "$folder/partial.tsv" "$folder/train.tsv"
fi

exec "$heed" train --train "$folder/train.tsv" --valid "$news"/newstest2013.{eng,fra} --out "$folder/run" --resume \
    --tokenizer shared-bpe --bpe-merges 16000 --min-count 20 --max-length 80 --sampled-words 1500 \
    --embedding 256 --hidden 384 --maxout 256 --alignment 256 --share-embeddings --tie-embeddings --dropout 0 \
    --epochs 1 --batch-size 80 --rate 0.0015 --weight-decay 0.03 --shards 1 "${@:7}"
