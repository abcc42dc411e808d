"""Writes tests/fixtures/MODEL.safetensors: what PyTorch makes of one padded batch, for each whole model.

A file holds random float64 weights, the sentences, each target's log-probability, the summed loss with label
smoothing, and that loss's gradients. tests/models/pytorch_test.cpp holds both of Heed's forms to them.
"""

from pathlib import Path

import torch
from model import PADDING, Encoder, Sizes, Translator, pad
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional as F

FIXTURES = Path(__file__).resolve().parents[2] / "tests/fixtures"
LABEL_SMOOTHING = 0.1
# The longest source does not have the longest target, and some words are repeated or unknown.
SOURCES = [[4, 5], [6, 7, 8, 4, 6], [1], [8, 5, 7]]
TARGETS = [[9, 4, 5, 9], [6, 1], [7, 8, 10], [5]]


def results(attends: bool) -> dict[str, Tensor]:
    torch.manual_seed(1)
    sizes = Sizes(9, 11, embedding=3, hidden=5, maxout=4, alignment=6, attends=attends)
    model = Translator(Encoder(sizes), sizes).double()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)  # the biases too

    target = pad(TARGETS)
    scores, words = model(pad(SOURCES), target), target[target != PADDING]
    loss = F.cross_entropy(scores, words, reduction="sum", label_smoothing=LABEL_SMOOTHING)
    loss.backward()
    by_sentence = F.cross_entropy(scores, words, reduction="none").split([len(ids) + 1 for ids in TARGETS])

    tensors = {"loss": loss, "log_probabilities": torch.stack([-part.sum() for part in by_sentence])}
    for index, (source_ids, target_ids) in enumerate(zip(SOURCES, TARGETS, strict=True)):
        tensors[f"source.{index}"] = torch.tensor(source_ids, dtype=torch.int32)
        tensors[f"target.{index}"] = torch.tensor(target_ids, dtype=torch.int32)
    for name, parameter in model.named_parameters():
        tensors[name], tensors[f"{name}.grad"] = parameter, parameter.grad
    return {name: tensor.detach().contiguous() for name, tensor in tensors.items()}


if __name__ == "__main__":
    for model_name in ("rnnsearch", "rnnencdec"):
        path = FIXTURES / f"{model_name}.safetensors"
        save_file(results(attends=model_name == "rnnsearch"), path, {"torch": torch.__version__})
