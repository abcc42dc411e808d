#!/usr/bin/env bash
# ./run new NAME: copies tutorials/template to my-projects/NAME, where the build finds it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/setup.sh"
LC_ALL=C # or a-z may take in capitals and accents

[[ $# -eq 1 && $1 != -* ]] || fail "give one name for the project, as in ./run new lstm"
name=$1
[[ $name =~ ^[a-z0-9][a-z0-9_-]{0,39}$ ]] ||
    fail "'$name' cannot name a project: use up to 40 small letters, digits, - and _, as in ./run new gated-attention"
[[ $name != template ]] || fail "the name 'template' is taken by tutorials/template; choose another"

folder=$root/my-projects/$name
[[ ! -e $folder && ! -L $folder ]] || fail "my-projects/$name exists, and was left as it is; choose another name"
mkdir -p "$root/my-projects"
mkdir "$folder"
for file in main.cpp test.cpp CMakeLists.txt; do
    sed "s/my-template/my-$name/g" "$root/tutorials/template/$file" >"$folder/$file"
done

cat <<END
Your model is in my-projects/$name/main.cpp. From Heed's folder:

  ./run build my-$name
  build/bin/my-$name check --model my-$name
  build/bin/my-$name train --model my-$name --train builtin:train --out runs/my-$name
  echo 'The cat sleeps.' | build/bin/my-$name translate runs/my-$name
  ./run build test-my-$name && build/bin/test-my-$name

Heed's git ignores my-projects/, so keep a copy, or a repository of your own in the project's folder.
END
