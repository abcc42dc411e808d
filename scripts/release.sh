#!/usr/bin/env bash
# What a release must pass besides .ci/run. These checks are slow, and few changes can affect them.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"
cd "$root"

./run prove
./run site --test --pdf --base /heed/
HEED_LINT_INCLUDES=1 ./run lint
cmake --preset package
cmake --build --preset package
bash scripts/portability.sh
