"""The networks of `sdc`, `ddc`, `bacon` and `nmt` in plain PyTorch, sized from our model files."""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

IGNORED = -100
COPY, STEP = 0, 1
END = 0

Json = dict[str, Any]


def padded(rows: list[list[int]], padding: int = 0) -> Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=padding)


def moved(batch: Any, device: str) -> Any:
    """A batch on a device. The lengths of its sequences stay on the host, where packing needs them."""
    tensors = {name: value for name, value in vars(batch).items() if name != "lengths"}
    return replace(batch, **{name: value.to(device) for name, value in tensors.items()})


def both_ways(lstm: nn.LSTM, inputs: Tensor, lengths: Tensor) -> Tensor:
    """Packs only if it must, since padded input gets oneDNN's faster kernel."""
    states: Tensor
    if (lengths == lengths[0]).all():
        states, _ = lstm(inputs)
    else:
        packed = pack_padded_sequence(
            inputs, lengths, batch_first=True, enforce_sorted=False
        )
        states, _ = pad_packed_sequence(lstm(packed)[0], batch_first=True)
    return states


@dataclass
class Words:
    symbols: Tensor
    lengths: Tensor
    pointers: Tensor
    at_end: Tensor
    previous: Tensor
    actions: Tensor
    features: Tensor
    last: Tensor
    tags: Tensor


class TagDecoder(nn.Module):
    """The dual model's second decoder: one LSTM step, then general attention."""

    def __init__(self, features: int, hidden: int, tags: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(features + 2 * hidden, hidden, batch_first=True)
        self.attention = nn.Parameter(torch.empty(hidden, 2 * hidden))
        self.combination = nn.Linear(3 * hidden, hidden)
        self.classifier = nn.Linear(hidden, tags)
        self.dropout = nn.Dropout(dropout)

    def forward(self, features: Tensor, states: Tensor, last: Tensor) -> Tensor:
        forward, backward = states.chunk(2, 2)
        words = torch.arange(len(states), device=states.device)
        summary = torch.cat([features, forward[words, last], backward[:, 0]], 1)
        query, _ = self.lstm(self.dropout(summary)[:, None])
        positions = torch.arange(states.size(1), device=states.device)
        is_padding = (positions > last[:, None])[:, None]
        scores = (query @ self.attention @ states.mT).masked_fill(
            is_padding, -torch.inf
        )
        combined = self.combination(torch.cat([scores.softmax(2) @ states, query], 2))
        logits: Tensor = self.classifier(combined.tanh())[:, 0]
        return logits


class Transducer(nn.Module):
    """A single or a dual decoder, whose encoder reads two context tags after the word."""

    def __init__(self, model: Json) -> None:
        super().__init__()
        sizes, self.inventory = model["network"], model["inventory"]
        width, hidden, ends = (
            sizes["characters"],
            sizes["hidden"],
            self.inventory["ends"],
        )
        actions = 2 + ends + len(self.inventory["insertions"])
        self.characters = nn.Embedding(len(self.inventory["characters"]) + 2, width)
        self.features = nn.Embedding(
            2 * len(self.inventory["tags"]) + 3, sizes["features"]
        )
        self.actions = nn.Embedding(actions, sizes["actions"])
        self.feature_projection = nn.Linear(sizes["features"], width)
        self.encoder = nn.LSTM(width, hidden, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(2 * hidden + sizes["actions"], hidden, batch_first=True)
        self.classifier = nn.Linear(hidden, actions)
        self.dropout = nn.Dropout(sizes["dropout"])
        self.tagger = None
        if sizes["decoders"] == "dual":
            tags = len(self.inventory["tags"])
            self.tagger = TagDecoder(
                3 * sizes["features"], hidden, tags, sizes["dropout"]
            )
        invalid = torch.zeros(2, actions, dtype=torch.bool)
        invalid[0, 2 : 2 + ends] = invalid[1, :2] = True
        self.invalid = nn.Buffer(invalid, persistent=False)

    def collate(self, examples: list[Json]) -> Words:
        characters, tags = self.inventory["characters"], [*self.inventory["tags"], None]
        start, lemma = len(characters), len(characters) + 2
        symbols = []
        for query in (example["query"] for example in examples):
            form = [start, *map(characters.index, query["form"]), start + 1]
            history = enumerate(map(tags.index, query["history"]))
            symbols.append(
                [*form, lemma, *(lemma + 1 + n * len(tags) + tag for n, tag in history)]
            )
        actions = padded([example["actions"] for example in examples], IGNORED)
        advances = ((actions == COPY) | (actions == STEP)).long()
        pointers = advances.cumsum(1) - advances
        form_lengths = torch.tensor(
            [len(example["query"]["form"]) for example in examples]
        )
        return Words(
            symbols=padded(symbols),
            lengths=torch.tensor([len(row) for row in symbols]),
            pointers=pointers + 1,
            at_end=(pointers == form_lengths[:, None]).long(),
            previous=functional.pad(actions[:, :-1].clamp(min=0), (1, 0), value=COPY),
            actions=actions,
            features=torch.tensor([row[-3:] for row in symbols]) - lemma,
            last=torch.tensor([len(row) - 1 for row in symbols]),
            tags=torch.tensor([example["tag"] for example in examples]),
        )

    def forward(self, batch: Words) -> Tensor:
        table = torch.cat(
            [self.characters.weight, self.feature_projection(self.features.weight)]
        )
        states = both_ways(
            self.encoder, functional.embedding(batch.symbols, table), batch.lengths
        )
        pointed = states.gather(
            1, batch.pointers[..., None].expand(-1, -1, states.size(2))
        )
        inputs = torch.cat([pointed, self.actions(batch.previous)], 2)
        outputs, _ = self.decoder(inputs * self.dropout(torch.ones_like(inputs[:, :1])))
        scores = self.classifier(outputs).masked_fill(
            self.invalid[batch.at_end], -torch.inf
        )
        loss = functional.cross_entropy(
            scores.flatten(0, 1), batch.actions.flatten(), reduction="sum"
        )
        count = (batch.actions != IGNORED).sum()
        if self.tagger is not None:
            features = self.features(batch.features).flatten(1)
            logits = self.tagger(features, states, batch.last)
            loss = loss + functional.cross_entropy(logits, batch.tags, reduction="sum")
            count = count + len(batch.tags)
        return loss / count


@dataclass
class Sentences:
    words: Tensor
    spellings: Tensor
    spelling_lengths: Tensor
    lengths: Tensor
    tags: Tensor


class Tagger(nn.Module):
    """Bacon's BiLSTM over word vectors and spellings."""

    def __init__(self, model: Json, graphemes: str) -> None:
        super().__init__()
        sizes, d_w, d_g = model["network"], model["word_width"], model["grapheme_width"]
        self.rows = {key: row for row, key in enumerate(model["vocabulary"])}
        self.inventory = graphemes
        self.words = nn.Embedding(len(self.rows), d_w)
        self.graphemes = nn.Embedding(len(graphemes) + 1, d_g)
        self.speller = nn.LSTM(d_g, d_g, batch_first=True)
        self.dropout = nn.Dropout(sizes["grapheme_dropout"])
        self.context = nn.LSTM(
            d_w + d_g,
            sizes["hidden"],
            sizes["layers"],
            batch_first=True,
            dropout=sizes["dropout"],
            bidirectional=True,
        )
        self.output = nn.Linear(2 * sizes["hidden"], len(model["tags"]))

    def collate(self, examples: list[Json]) -> Sentences:
        keys = [key for example in examples for key in example["keys"]]
        other = len(self.inventory)
        spellings = [
            [self.inventory.find(symbol) % (other + 1) for symbol in key]
            for key in keys
        ]
        return Sentences(
            words=torch.tensor([self.rows[key] for key in keys]),
            spellings=padded([spelling or [other] for spelling in spellings]),
            spelling_lengths=torch.tensor([len(key) for key in keys]),
            lengths=torch.tensor([len(example["keys"]) for example in examples]),
            tags=padded([example["tags"] for example in examples], IGNORED),
        )

    def forward(self, batch: Sentences) -> Tensor:
        states, _ = self.speller(self.graphemes(batch.spellings))
        last = states[
            torch.arange(len(states), device=states.device), batch.spelling_lengths - 1
        ]
        spellings = self.dropout(last * (batch.spelling_lengths > 0)[:, None])
        words = torch.cat([self.words(batch.words), spellings], 1)
        inputs = pad_sequence(
            list(torch.split(words, batch.lengths.tolist())), batch_first=True
        )
        scores = self.output(both_ways(self.context, inputs, batch.lengths))
        losses = functional.cross_entropy(
            scores.transpose(1, 2), batch.tags, reduction="none"
        )
        return (losses.sum(1) / (batch.tags != IGNORED).sum(1)).mean()


@dataclass
class Windows:
    sources: Tensor
    lengths: Tensor
    is_padding: Tensor
    previous: Tensor
    targets: Tensor


class Translator(nn.Module):
    """OpenNMT's default model: general attention, with input feeding."""

    def __init__(self, model: Json, weights: dict[str, Tensor]) -> None:
        super().__init__()
        sizes, targets = model["network"], len(weights["targets.weight"])
        width, hidden = sizes["embeddings"], sizes["hidden"]
        self.sources = nn.Embedding(len(weights["sources.weight"]), width)
        self.targets = nn.Embedding(targets, width)
        self.encoder, self.decoder = (
            nn.LSTM(
                inputs,
                hidden,
                sizes["layers"],
                batch_first=True,
                dropout=sizes["dropout"],
            )
            for inputs in [width, width + hidden]
        )
        self.attention = nn.Linear(hidden, hidden, bias=False)
        self.combination = nn.Linear(2 * hidden, hidden, bias=False)
        self.generator = nn.Linear(hidden, targets)
        self.dropout = nn.Dropout(sizes["dropout"])

    def collate(self, examples: list[Json]) -> Windows:
        sources = padded([example["source"] for example in examples], IGNORED)
        targets = padded([example["target"] for example in examples], IGNORED)
        return Windows(
            sources=sources.clamp(min=0),
            lengths=(sources != IGNORED).sum(1),
            is_padding=(sources == IGNORED)[:, None],
            previous=functional.pad(targets[:, :-1].clamp(min=0), (1, 0), value=END),
            targets=targets,
        )

    def forward(self, batch: Windows) -> Tensor:
        packed = pack_padded_sequence(
            self.sources(batch.sources),
            batch.lengths,
            batch_first=True,
            enforce_sorted=False,
        )
        encoded, state = self.encoder(packed)
        memory, _ = pad_packed_sequence(encoded, batch_first=True)
        outputs = [torch.zeros_like(memory[:, :1])]
        for written in self.targets(batch.previous).split(1, 1):
            top, state = self.decoder(torch.cat([written, outputs[-1]], 2), state)
            scores = self.attention(top) @ memory.mT
            context = (
                scores.masked_fill(batch.is_padding, -torch.inf).softmax(2) @ memory
            )
            combined = self.combination(torch.cat([context, top], 2))
            outputs.append(self.dropout(combined.tanh()))
        scores = self.generator(torch.cat(outputs[1:], 1))
        loss = functional.cross_entropy(
            scores.flatten(0, 1), batch.targets.flatten(), reduction="sum"
        )
        return loss / len(batch.targets)
