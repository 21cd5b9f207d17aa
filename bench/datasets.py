"""The benchmark's inputs, each written once as HDF5 with /points and /labels.

mnist, fashion     70,000 x 784 images (LeCun, Cortes and Burges; Xiao, Rasul and Vollgraf)
<images>-pca50     their first 50 principal components
<images>-N         their first N rows
sheets-N           N x 50: 30 bent 10-dimensional sheets of unequal size
noise-N            N x 50: one Gaussian, with no structure
glosses-N          N x 384: WordNet's definitions (Princeton University) under all-MiniLM-L6-v2
topics-N           N x 200: the same definitions by latent semantic analysis
words-N            N x 384: the words of those definitions, each as the same model sees it in its sentence
cells-N            N x 50: principal components of simulated gene counts along a branching lineage
tokens-N           N x 768: the word pieces of bert-base-multilingual-cased, as its first layer holds them
patches-N          N x 432: squares of 12 pixels from the photographs that come with scikit-image
speech-N           N x 200: spectra of five successive frames of Asterisk's prompts (A. Smith, J. Wallack)
genomes-N          N x 256: the four-letter words in fragments of the bacterial genomes that come with Ragout
"""

import gzip
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

import h5py
import numpy as np
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

Labelled = tuple[np.ndarray, np.ndarray]

IDX_FOLDERS = {
    "mnist": Path(os.environ.get("MNIST_DIR", "mnist")),
    "fashion": Path("/usr/share/datasets/fashion-mnist"),
}
WORDNET = Path("/usr/share/wordnet")
PROMPTS = Path("/usr/share/asterisk/sounds")
GENOMES = Path("/usr/share/doc/ragout/examples")
SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKEN_MODEL = "google-bert/bert-base-multilingual-cased"


def read_idx(path: Path) -> np.ndarray:
    raw = gzip.decompress(path.read_bytes())
    rows = int.from_bytes(raw[4:8], "big")
    return np.frombuffer(raw, np.uint8, offset=4 + 4 * raw[3]).reshape(rows, -1)


def images(name: str) -> Labelled:
    def both_parts(kind: str) -> np.ndarray:
        paths = [IDX_FOLDERS[name] / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
        return np.vstack([read_idx(path) for path in paths])

    return both_parts("images-idx3"), both_parts("labels-idx1").ravel()


def sheets(n: int, count: int = 30, inner: int = 10, outer: int = 50) -> Labelled:
    rng = np.random.default_rng(0)
    labels = rng.choice(count, n, p=rng.dirichlet(np.full(count, 2.0)))
    family_centres = rng.normal(0, 1.0, (count // 5, outer))
    points = np.empty((n, outer), np.float32)
    for label in range(count):
        rows = np.flatnonzero(labels == label)
        latent = rng.normal(size=(len(rows), inner)) * 0.8 ** np.arange(inner)
        bent = np.sin(latent @ rng.normal(0, 0.6, (inner, outer)) + rng.uniform(0, 6.3, outer))
        centre = family_centres[label // 5] + rng.normal(0, 0.3, outer)
        points[rows] = centre + bent + rng.normal(0, 0.1, bent.shape)
    return points, labels


def noise(n: int) -> Labelled:
    points = np.random.default_rng(0).standard_normal((n, 50), np.float32)
    return points, points[:, 0] > 0


def token_states(sentences: list[str], batch: int = 64) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batch by batch, the numbers of some sentences and a vector for each of their tokens."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(SENTENCE_MODEL, "tokenizer.json"))
    model = onnxruntime.InferenceSession(hf_hub_download(SENTENCE_MODEL, "onnx/model.onnx"))
    tokens = [[token for token in tokenizer.encode(sentence).ids if token != 0][:48] for sentence in sentences]
    lengths = np.array([len(row) for row in tokens])
    for length in np.unique(lengths):  # sentences of one length need no padding
        alike = np.flatnonzero(lengths == length)
        for rows in np.array_split(alike, len(alike) // batch + 1):
            ids = np.array([tokens[row] for row in rows], np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            yield rows, model.run(None, feed)[0]


def definitions(n: int) -> tuple[list[str], np.ndarray]:
    """Definitions, labelled by WordNet's lexicographer file."""
    lines = [
        line
        for part in ("noun", "verb", "adj", "adv")
        for line in (WORDNET / f"data.{part}").read_text().splitlines()
        if not line.startswith(" ")
    ]
    chosen = [lines[row] for row in np.random.default_rng(0).permutation(len(lines))[:n]]
    texts = [line.split("|")[1].split(";")[0].strip() for line in chosen]
    return texts, np.array([int(line.split()[1]) for line in chosen])


def glosses(n: int) -> Labelled:
    texts, labels = definitions(n)
    vectors = np.empty((n, 384), np.float32)
    for rows, states in token_states(texts):
        vectors[rows] = states.mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), labels


def words(n: int) -> Labelled:
    """Without the marks of a sentence's ends. A word has its definition's label."""
    texts, labels = definitions(n // 8)
    batches = [(states[:, 1:-1], labels[rows]) for rows, states in token_states(texts)]
    vectors = np.vstack([states.reshape(-1, 384) for states, _ in batches])
    of_words = np.concatenate([np.repeat(classes, states.shape[1]) for states, classes in batches])
    chosen = np.random.default_rng(0).permutation(len(vectors))[:n]
    return vectors[chosen], of_words[chosen]


def cells(n: int, branches: int = 24, genes: int = 1000) -> Labelled:
    """Each branch starts where an earlier one ends, and turns a tenth of the genes up or down."""
    rng = np.random.default_rng(0)
    changes = rng.normal(0, 1.5, (branches, genes)) * (rng.random((branches, genes)) < 0.1)
    starts = [rng.normal(-1, 1.2, genes)]
    for branch in range(1, branches):
        parent = rng.integers(branch)
        starts.append(starts[parent] + changes[parent])
    labels = rng.choice(branches, n, p=rng.dirichlet(np.ones(branches)))
    rates = np.exp(np.array(starts)[labels] + rng.beta(2, 1, (n, 1)) * changes[labels])
    depths = rng.lognormal(7.5, 0.4, (n, 1))
    counts = rng.poisson(depths * rates / rates.sum(axis=1, keepdims=True))
    logs = np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
    return PCA(50, svd_solver="covariance_eigh").fit_transform(logs), labels


def topics(n: int) -> Labelled:
    texts, labels = definitions(n)
    weights = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), min_df=5).fit_transform(texts)
    return normalize(TruncatedSVD(200, random_state=0).fit_transform(weights)).astype(np.float32), labels


def tokens(n: int) -> Labelled:
    """Labelled by the script of their last character."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    pieces = Path(hf_hub_download(TOKEN_MODEL, "vocab.txt")).read_text().split("\n")
    with safe_open(hf_hub_download(TOKEN_MODEL, "model.safetensors"), "numpy") as weights:
        vectors = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    rows = np.random.default_rng(0).permutation(len(vectors))[:n]
    scripts = [unicodedata.name(pieces[row][-1], "unnamed").split()[0] for row in rows]
    return vectors[rows], np.unique(scripts, return_inverse=True)[1]


def patches(n: int, side: int = 12) -> Labelled:
    """Random squares, labelled by their photograph."""
    from skimage import data

    names = ["astronaut", "chelsea", "coffee", "hubble_deep_field", "immunohistochemistry", "rocket"]
    photographs = [getattr(data, name)() for name in names]
    rng = np.random.default_rng(0)
    labels = rng.integers(len(names), size=n)
    points = np.empty((n, side * side * 3), np.uint8)
    for row, label in enumerate(labels):
        top, left = (rng.integers(size - side) for size in photographs[label].shape[:2])
        points[row] = photographs[label][top : top + side, left : left + side].ravel()
    return points, labels


def speech(n: int, frames: int = 5) -> Labelled:
    """Logarithms of the power in 40 bands, every 16 ms. Labelled by the speaker."""
    from scipy.io import wavfile
    from scipy.signal import spectrogram

    band_starts = np.round(np.geomspace(24, 152, 41)[:-1] - 23).astype(int)
    spectra = []
    for speaker in ("en_US_f_Allison", "fr_CA_f_June"):
        sound = np.concatenate([wavfile.read(path)[1] for path in sorted((PROMPTS / speaker).glob("*.wav"))])
        power = spectrogram(sound.astype(np.float32), window="hann", nperseg=256, noverlap=128)[2]
        spectra.append(np.log1p(np.add.reduceat(power, band_starts)).T)
    labels = np.repeat([0, 1], [len(each) for each in spectra])
    starts = np.random.default_rng(0).permutation(len(labels) - frames)[:n]
    return np.vstack(spectra)[starts[:, None] + np.arange(frames)].reshape(n, -1), labels[starts]


def genomes(n: int, length: int = 2000) -> Labelled:
    """The share of each word, as metagenomes are binned by. Labelled by the species."""
    paths = sorted(GENOMES.glob("*/references/*.fasta.gz"))
    texts = [b"".join(gzip.decompress(path.read_bytes()).splitlines()[1:]) for path in paths]
    # These two bits tell A, C, G and T apart.
    bases = np.frombuffer(b"".join(texts), np.uint8) >> 1 & 3
    four_letters = bases[:-3] << 6 | bases[1:-2] << 4 | bases[2:-1] << 2 | bases[3:]
    starts = np.random.default_rng(0).integers(len(four_letters) - length, size=n)
    counts = np.array([np.bincount(four_letters[start : start + length], minlength=256) for start in starts])
    species = np.unique([path.parents[1].name for path in paths], return_inverse=True)[1]
    genome = np.searchsorted(np.cumsum([len(text) for text in texts]), starts, side="right")
    return (counts / length).astype(np.float32), species[genome]


def make(name: str) -> Labelled:
    kind, _, variant = name.partition("-")
    generators: dict[str, Callable[[int], Labelled]] = {
        "sheets": sheets,
        "noise": noise,
        "glosses": glosses,
        "topics": topics,
        "tokens": tokens,
        "words": words,
        "cells": cells,
        "patches": patches,
        "speech": speech,
        "genomes": genomes,
    }
    if kind in generators:
        return generators[kind](int(variant))
    points, labels = images(kind)
    if variant == "pca50":
        return PCA(50, svd_solver="covariance_eigh").fit_transform(points.astype(np.float32) / 255), labels
    rows = int(variant or len(points))
    return points[:rows], labels[:rows]


def ensure(folder: Path, name: str) -> Path:
    path = folder / f"{name}.h5"
    if not path.exists():
        points, labels = make(name)
        folder.mkdir(parents=True, exist_ok=True)
        with h5py.File(path, "w") as file:
            file["points"] = points
            file["labels"] = labels.astype(np.int32)
    return path


if __name__ == "__main__":
    for wanted in sys.argv[2:]:
        print(ensure(Path(sys.argv[1]), wanted))
