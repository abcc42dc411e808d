"""Writes tests/fixtures/coursework.safetensors: PyTorch's results for single operations and for small assignments.

Each case holds its inputs, its result, and the gradients of `loss_of` that result.
tests/nn/coursework_test.cpp and tests/models/adapting_test.cpp hold Heed to them.
"""

from collections.abc import Callable
from pathlib import Path

import equivalents
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

FIXTURE = Path(__file__).resolve().parents[2] / "tests/fixtures/coursework.safetensors"
Case = dict[str, Tensor]
IDS = torch.tensor([2, 0, 2])


def line_ids(x: Tensor) -> Tensor:
    """For each line along axis 1, the ids 2, 0 and 2."""
    return IDS[:, None].expand(x.size(0), -1, x.size(2))


def in_place(x: Tensor) -> Tensor:
    y = x * 1
    y += x.sin()
    y *= 3
    y -= 2
    return y / (x.exp() + 1)


# Each is given x, which is [2, 4, 5].
OPERATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "topk": lambda x: x.topk(2).values,
    "topk indices": lambda x: x.topk(3, 1, largest=False).indices,
    "sort": lambda x: x.sort(1).values,
    "argsort": lambda x: x.argsort(-1, descending=True),
    "argmin": lambda x: x.argmin(1),
    "take_along_dim": lambda x: x.gather(1, line_ids(x)),
    "scatter_add": lambda x: x.scatter_add(1, line_ids(x), x[:, 1:].exp()),
    "index_add": lambda x: x.index_add(1, IDS, x[:, 1:].exp()),
    "masked_fill": lambda x: x.masked_fill(x[0] > 0, -3),
    "slice_scatter": lambda x: x.slice_scatter(x[:, :, 3:].exp(), 2, 1, 3),
    "cumsum": lambda x: x.cumsum(1),
    "var": lambda x: x.var(),
    "var of axes": lambda x: x.var((0, -1), keepdim=True, correction=0),
    "var of an axis": lambda x: x.var(1),
    "logsumexp": lambda x: (1000 + x).logsumexp((0, 2)),
    "normalize": lambda x: functional.normalize(x, dim=1),
    "rsqrt": lambda x: x.exp().rsqrt(),
    "erf": torch.erf,
    "silu": functional.silu,
    "exact_gelu": functional.gelu,
    "sum": lambda x: x.sum((2, 0)),
    "mean": lambda x: x.mean((-1, -2), keepdim=True),
    "max": lambda x: x.amax((0, 1)),
    "min": lambda x: x.amin((0, 2)),
    "arange": lambda x: x * torch.arange(1, -1.5, -0.5) + torch.arange(5) + torch.arange(2, 7),
    "eye": lambda x: x @ (torch.eye(5) + 1),
    "one_hot": lambda x: x * functional.one_hot(x.argmax(-1), 5),
    "tril": lambda x: x.tril() + x.tril(-2).exp() + x.tril(1).sin(),
    "pad": lambda x: functional.pad(x, (1, 0, 2, 3), value=0.5),
    "flip": lambda x: x.flip((0, 2)),
    "flatten": lambda x: x.flatten(1),
    "comparisons": lambda x: x * (x <= x[0]) + (x >= 0.25),
    "in place": in_place,
    "maximum and minimum": lambda x: x.clamp(min=0) + x.clamp(max=0.5).exp(),
    "where": lambda x: torch.where(x > 0, 0, x),
}


def loss_of(result: Tensor) -> Tensor:
    """Each element counts by its place, so that a gradient in the wrong place shows."""
    return (result.flatten() + torch.arange(result.numel())).sin().sum()


def case(leaves: Case, result: Tensor) -> Case:
    if not result.requires_grad:
        return leaves | {"result": result}
    loss_of(result).backward()
    return leaves | {"result": result} | {f"{name}.grad": x.grad for name, x in leaves.items()}


def some(*shape: int) -> Tensor:
    return torch.randn(shape, requires_grad=True)


def operation(function: Callable[[Tensor], Tensor]) -> Case:
    x = some(2, 4, 5)
    return case({"x": x}, function(x))


def mixture_of_experts() -> Case:
    """Every expert sees every row here. Heed's test sends each row only to its two experts."""
    experts = [nn.Sequential(nn.Linear(4, 5), nn.ReLU(), nn.Linear(5, 4)) for _ in range(4)]
    model = nn.ModuleDict({"router": nn.Linear(4, 4), "experts": nn.ModuleList(experts)})
    x = some(12, 4)
    top = model["router"](x).topk(2)
    gates = torch.zeros(12, 4).scatter(1, top.indices, top.values.softmax(-1))
    result = torch.einsum("re,erd->rd", gates, torch.stack([expert(x) for expert in experts]))
    return case({"x": x, **dict(model.named_parameters())}, result)


def contrastive_loss() -> Case:
    """CLIP's: each x must choose its own y, and each y its own x."""
    x, y = some(6, 4), some(6, 4)
    logits = functional.cosine_similarity(x[:, None], y[None], dim=-1) / 0.1
    targets = torch.arange(6)
    loss = (functional.cross_entropy(logits, targets) + functional.cross_entropy(logits.T, targets)) / 2
    return case({"x": x, "y": y}, loss)


def swiglu_block() -> Case:
    sizes = {"gate": (4, 6), "up": (4, 6), "down": (6, 4)}
    model = nn.ModuleDict({name: nn.Linear(*size, bias=False) for name, size in sizes.items()})
    model["norm"] = nn.RMSNorm(4, eps=1e-5)
    nn.init.normal_(model["norm"].weight)
    x = some(3, 2, 4)
    h = model["norm"](x)
    result = x + model["down"](functional.silu(model["gate"](h)) * model["up"](h))
    return case({"x": x, **dict(model.named_parameters())}, result)


def ablated_head() -> Case:
    """Head 1 is removed by zeroing its columns of the output matrix. `weights` are every head's."""
    w, x = equivalents.Weights(), some(4, 3, equivalents.WIDTH)
    parameters = w.attention("")
    head_of_column = torch.arange(equivalents.WIDTH) // (equivalents.WIDTH // equivalents.HEADS)
    parameters["out_proj.weight"] = parameters["out_proj.weight"] * (head_of_column != 1)
    module = nn.MultiheadAttention(equivalents.WIDTH, equivalents.HEADS)
    result, weights = functional_call(module, parameters, (x, x, x), {"average_attn_weights": False})
    return case({"x": x, **w.named}, result) | {"weights": weights}


def lora() -> Case:
    """Five steps of Adam on all sixteen examples. The result is the trained model's output."""
    model = nn.Sequential(nn.Linear(3, 5), nn.Tanh(), nn.Linear(5, 2)).requires_grad_(False)
    x, y, base = torch.randn(16, 3), torch.randn(16, 2), model.state_dict()
    adapters = {"0.weight_lora_a": some(2, 3), "2.weight_lora_a": some(2, 5)}
    first = {f"{name}.first": a.detach().clone() for name, a in adapters.items()}
    adapters["0.weight_lora_b"] = torch.zeros(5, 2, requires_grad=True)
    adapters["2.weight_lora_b"] = torch.zeros(2, 2, requires_grad=True)

    def output() -> Tensor:
        merged = {
            f"{k}.weight": base[f"{k}.weight"]
            + adapters[f"{k}.weight_lora_b"] @ adapters[f"{k}.weight_lora_a"]
            for k in "02"
        }
        return functional_call(model, merged, (x,))

    optimizer = torch.optim.Adam(adapters.values(), lr=0.05)
    for _ in range(5):
        optimizer.zero_grad()
        functional.mse_loss(output(), y).backward()
        optimizer.step()
    return {"x": x, "y": y, "result": output(), **base, **first, **adapters}


if __name__ == "__main__":
    torch.manual_seed(1)
    torch.set_default_dtype(torch.float64)
    cases = {f"operation {name}": operation(function) for name, function in OPERATIONS.items()}
    for make in (mixture_of_experts, contrastive_loss, swiglu_block, ablated_head, lora):
        cases[make.__name__] = make()
    tensors = {
        f"{name}/{key}": tensor.detach().clone().contiguous()
        for name, named in cases.items()
        for key, tensor in named.items()
    }
    save_file(tensors, FIXTURE, {"torch": torch.__version__})
