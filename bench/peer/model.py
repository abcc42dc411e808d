"""RNNsearch and RNNencdec in PyTorch, with the equations and parameter names of Heed's model file.

Shapes: B sentences, P source words, Q target words, K hypotheses a sentence;
m embedding, n hidden, l maxout, a alignment, c context (2n in RNNsearch, n in RNNencdec).
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F

PADDING, UNKNOWN, START, END = range(4)


@dataclass
class Sizes:
    source_words: int
    target_words: int
    embedding: int
    hidden: int
    maxout: int
    alignment: int
    dropout: float = 0.0
    attends: bool = True

    @property
    def context(self) -> int:
        return 2 * self.hidden if self.attends else self.hidden


@dataclass
class Memory:
    """What the decoder may look at. RNNencdec has one annotation, its last state, and no keys."""

    annotations: Tensor  # [B, P, c]
    keys: Tensor  # [B, P, a]
    penalty: Tensor  # [B, P]: 0 at a word, minus infinity at padding

    def rows(self, index: Tensor) -> "Memory":
        return Memory(self.annotations[index], self.keys[index], self.penalty[index])


def pad(sentences: list[list[int]]) -> Tensor:
    """[B, longest + 1], with </s> after each sentence."""
    longest = max(map(len, sentences))
    return torch.tensor([ids + [END] + [PADDING] * (longest - len(ids)) for ids in sentences])


def gru_update(projected: Tensor, gates: Tensor, state: Tensor, candidate_weight: Tensor) -> Tensor:
    """The paper's GRU, which resets before its matrix product, unlike nn.GRU.

    projected is W x + b [rows, 3n], gates is [U_r h, U_z h] [rows, 2n], and candidate_weight is U transposed.
    """
    for_gates, for_candidate = projected.split(gates.shape[1], dim=1)
    reset, update = torch.sigmoid(for_gates + gates).chunk(2, dim=1)
    candidate = torch.tanh(torch.addmm(for_candidate, reset * state, candidate_weight))
    return torch.lerp(state, candidate, update)


class Gru(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        bound = hidden**-0.5
        self.hidden = hidden
        self.weight_ih = nn.Parameter(torch.empty(3 * hidden, inputs).uniform_(-bound, bound))
        self.weight_hh = nn.Parameter(torch.empty(3 * hidden, hidden).uniform_(-bound, bound))
        self.bias_ih = nn.Parameter(torch.zeros(3 * hidden))

    def forward(self, inputs: Tensor, real: Tensor) -> Tensor:
        """[B, P, m] to every state, [B, P, n]. Padding leaves the state as it is."""
        gate_weight, candidate_weight = self.weight_hh.T.split(2 * self.hidden, dim=1)
        state = inputs.new_zeros(len(inputs), self.hidden)
        states = []
        for projected, is_word in zip(F.linear(inputs, self.weight_ih, self.bias_ih).unbind(1), real.T):
            updated = gru_update(projected, state @ gate_weight, state, candidate_weight)
            state = torch.where(is_word[:, None], updated, state)
            states.append(state)
        return torch.stack(states, dim=1)


class Encoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.embedding = nn.Embedding(sizes.source_words, sizes.embedding)
        self.forward_gru = Gru(sizes.embedding, sizes.hidden)
        self.backward_gru = Gru(sizes.embedding, sizes.hidden) if sizes.attends else None

    def forward(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """The annotations, and the summary [B, n] from which the decoder starts."""
        embedded, real = self.embedding(source), source != PADDING
        forward = self.forward_gru(embedded, real)
        if self.backward_gru is None:
            return forward[:, -1:], forward[:, -1]
        backward = self.backward_gru(embedded.flip(1), real.flip(1)).flip(1)
        return torch.cat([forward, backward], dim=2), backward[:, 0]


class Attention(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.query = nn.Linear(sizes.hidden, sizes.alignment, bias=False)
        self.key = nn.Linear(sizes.context, sizes.alignment)
        self.energy = nn.Linear(sizes.alignment, 1, bias=False)

    def forward(self, state: Tensor, memory: Memory) -> Tensor:
        """States [B * K, n] to contexts [B * K, c]. A sentence's K hypotheses share its memory."""
        batch, _, width = memory.keys.shape
        hidden = (self.query(state).view(batch, -1, 1, width) + memory.keys[:, None]).tanh_()  # [B, K, P, a]
        weights = torch.softmax(hidden @ self.energy.weight[0] + memory.penalty[:, None], dim=2)
        return torch.bmm(weights, memory.annotations).flatten(0, 1)


class Decoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.embedding = nn.Embedding(sizes.target_words, sizes.embedding)
        self.initial = nn.Linear(sizes.hidden, sizes.hidden)
        self.attention = Attention(sizes) if sizes.attends else None
        self.gru = Gru(sizes.embedding + sizes.context, sizes.hidden)
        self.readout = nn.Linear(sizes.hidden + sizes.embedding + sizes.context, 2 * sizes.maxout)
        self.output = nn.Linear(sizes.maxout, sizes.target_words)
        self.dropout = nn.Dropout(sizes.dropout)

    def attend(self, state: Tensor, memory: Memory) -> Tensor:
        if self.attention is None:
            return memory.annotations[:, 0].repeat_interleave(len(state) // len(memory.annotations), dim=0)
        return self.attention(state, memory)

    def predict(self, state: Tensor, previous: Tensor, context: Tensor) -> Tensor:
        """Scores for the next word, [rows, target words]; previous is the last word's embedding."""
        readout = self.readout(torch.cat([state, previous, context], dim=1))
        return self.output(self.dropout(torch.maximum(*readout.unflatten(1, (-1, 2)).unbind(2))))

    def remember(self, state: Tensor, emitted: Tensor, context: Tensor) -> Tensor:
        gate_weight, candidate_weight = self.gru.weight_hh.T.split(2 * self.gru.hidden, dim=1)
        projected = F.linear(torch.cat([emitted, context], dim=1), self.gru.weight_ih, self.gru.bias_ih)
        return gru_update(projected, state @ gate_weight, state, candidate_weight)

    def forward(self, state: Tensor, memory: Memory, target: Tensor) -> Tensor:
        """Teacher forcing: scores for the real tokens of target [B, Q], one sentence after another.

        The loop is remember with the words' share of the projection taken out of it.
        """
        previous = self.dropout(self.embedding(F.pad(target[:, :-1], (1, 0), value=START)))  # [B, Q, m]
        word_weight, context_weight = self.gru.weight_ih.split(
            [previous.shape[2], memory.annotations.shape[2]], dim=1
        )
        gate_weight, candidate_weight = self.gru.weight_hh.T.split(2 * self.gru.hidden, dim=1)
        context_weight = context_weight.T

        states, contexts = [state], [self.attend(state, memory)]
        for word in F.linear(previous[:, 1:], word_weight, self.gru.bias_ih).unbind(1):
            projected = torch.addmm(word, contexts[-1], context_weight)
            state = gru_update(projected, state @ gate_weight, state, candidate_weight)
            states.append(state)
            contexts.append(self.attend(state, memory))

        real = (target != PADDING).flatten().nonzero()[:, 0]
        inputs = [torch.stack(states, dim=1), previous, torch.stack(contexts, dim=1)]
        return self.predict(*(part.flatten(0, 1).index_select(0, real) for part in inputs))


class Translator(nn.Module):
    def __init__(self, encoder: nn.Module, sizes: Sizes) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = Decoder(sizes)

    def start(self, source: Tensor) -> tuple[Tensor, Memory]:
        annotations, summary = self.encoder(source)
        attention = self.decoder.attention
        keys = annotations[:, :, :0] if attention is None else attention.key(annotations)
        penalty = torch.where(source == PADDING, -torch.inf, 0.0)
        return torch.tanh(self.decoder.initial(summary)), Memory(annotations, keys, penalty)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        return self.decoder(*self.start(source), target)


@dataclass
class ModelFile:
    translator: Translator
    config: dict[str, Any]
    source_vocabulary: list[str]
    target_vocabulary: list[str]


def load(path: Path) -> ModelFile:
    """Opens a run folder or a model file. A missing, extra or misshapen tensor is an error."""
    with safe_open(path / "model.safetensors" if path.is_dir() else path, framework="pt") as file:
        names, metadata = file.keys(), file.metadata()
        tensors = {name: file.get_tensor(name).clone() for name in names}  # a copy is aligned
    config, source, target = (
        json.loads(metadata[key]) for key in ("config", "source_vocabulary", "target_vocabulary")
    )
    if config.get("share_embeddings"):
        tensors["decoder.embedding.weight"] = tensors["encoder.embedding.weight"]
    if config.get("tie_embeddings"):
        tensors["decoder.output.weight"] = tensors["decoder.embedding.weight"]
    widths = (config[key] for key in ("embedding", "hidden", "maxout", "alignment"))
    sizes = Sizes(len(source), len(target), *widths)
    sizes.attends = config["model"] == "rnnsearch"
    translator = Translator(Encoder(sizes), sizes)
    translator.load_state_dict(tensors)
    return ModelFile(translator.eval().requires_grad_(False), config, source, target)
