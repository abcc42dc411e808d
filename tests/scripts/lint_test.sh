#!/usr/bin/env bash
# The project's own checks find what they are for, and nothing else.
# shellcheck source=tests/scripts/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

mkdir nn docs
printf '#include %s\n' '"autograd/tensor.hpp"' '"nn/gru.hpp"' '<fmt/format.h>' >nn/good.cpp
printf '#include %s\n' '"optim/adam.hpp"' '<viz/plot.hpp>' '"nn/../data/bleu.hpp"' '<Eigen/Core>' >nn/bad.cpp
succeeds python3 "$copy/scripts/check_includes.py" nn/good.cpp
refuses python3 "$copy/scripts/check_includes.py" nn/bad.cpp
says "nn/bad.cpp:1: nn/ may not include optim/adam.hpp"
says "nn/bad.cpp:2: nn/ may not include viz/plot.hpp"
says "nn/bad.cpp:3: the path nn/../data/bleu.hpp must start"
says "nn/bad.cpp:4: only autograd/kernels/"

mkdir -p models/train models/translate
touch models/translate/recipe.cpp
printf '#include "%s.hpp"\n' models/learner models/recipe models/translator data/batch >models/train/fit.cpp
refuses python3 "$copy/scripts/check_includes.py" models/train/fit.cpp
[[ $output != *learner* ]] || failed "train/ may include the learner"
says "fit.cpp:2: models/train may not include models/recipe.hpp"
says "fit.cpp:3: models/train may not include models/translator.hpp"
says "fit.cpp:4: models/train may not include data/batch.hpp"

cat >nn/limits.hpp <<'END'
constexpr Index max_lines = 10'000'000, max_bytes = Index{32} << 30;  // once, max_lines = 5;
require_between("the rate", rate, 1e-12, 100);
END
cat >docs/limits.md <<'END'
| What | Limit | Set by |
|---|---|---|
| a file | 10,000,000 lines, 32 GiB | [`max_lines`](../nn/limits.hpp), [`max_bytes`](../nn/limits.hpp) |
| `--rate` | 1e-12 to 100 | [`rate, 1e-12, 100`](../nn/limits.hpp) |
END
succeeds python3 "$copy/scripts/check_limits.py" docs/limits.md
cat >>docs/limits.md <<'END'
| a wrong figure | 100,000,000 lines | [`max_lines`](../nn/limits.hpp) |
| a wrong unit | 32 MiB | [`max_bytes`](../nn/limits.hpp) |
| a renamed constant | 5 | [`lines`](../nn/limits.hpp) |
| changed code | 1e-12 to 10 | [`rate, 1e-12, 10`](../nn/limits.hpp) |
| no constant | 7 | [limits.hpp](../nn/limits.hpp) |
END
refuses python3 "$copy/scripts/check_limits.py" docs/limits.md
says "limits.md:5: the page says 100,000,000 lines, but the code says 10,000,000"
says "limits.md:6: the page says 32 MiB"
says "limits.md:7: limits.hpp must define the constant lines"
says "limits.md:8: limits.hpp does not contain"
says "limits.md:9: link to the limit's constant"

cat >docs/good.md <<'END'
# What's `new`?
[here](#whats-new), [code](../nn/good.cpp#L1), [away](https://example.org/none), `f[0](x)`, $a[i](x)$
```cpp
auto f = [&](int x) { return g[0](x); };
```
END
cat >docs/bad.md <<'END'
```
code
```
[`gone`](gone.md) <img src="gone.svg"> [heading](good.md#old)
END
succeeds python3 "$copy/scripts/check_links.py" docs/good.md
refuses python3 "$copy/scripts/check_links.py" docs/bad.md
says "docs/bad.md:4: there is no gone.md"
says "docs/bad.md:4: there is no gone.svg"
says "good.md has no heading #old"

old_shell() { python3 "$copy/scripts/check_old_shell.py" "$@"; }
succeeds old_shell "$copy/run"
# shellcheck disable=SC2016  # these are texts to search
for line in 'map''file x' 'local -''A x' 'echo $''{x,,}' 'sed -''i s/a/b/ x' 'x=(''); echo "${x[@]}"'; do
    echo "$line" >new.sh  # the quotes keep this very file from matching
    refuses old_shell new.sh
    says new.sh:1
done
