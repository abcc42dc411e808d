#!/usr/bin/env bash
# The project's own two lint checks find what they are for, and nothing else.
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
