"""The plot command."""

from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from program import read, refusal, run, save


@pytest.fixture
def other_tools_map():
    save("map.h5", embedding=read("points.h5", "points")[:, :2], labels=read("points.h5", "labels"))


def picture(*words, **options):
    run("plot", *words, "-o", "picture.png", "--size", 200, **options)
    return Path("picture.png").read_bytes()


def test_each_colouring_draws_its_own_picture():
    run("embed", "points.h5", "-o", "map.h5", "--method", "pca")
    with h5py.File("map.h5", "a") as stored:
        stored["age"] = np.where(np.arange(300) == 7, np.nan, np.arange(300))
    colors = ["label", "density", "silhouette", "neighbor_recall", "age"]
    pictures = {color: picture("map.h5", "--color", color) for color in colors}
    assert len(set(pictures.values())) == len(colors)
    assert picture("map.h5", ranks=3) == pictures["label"]

    save("points.h5", points=np.ones((300, 8)))
    assert "--points" in refusal("plot", "map.h5", "-o", "picture.png", "--color", "neighbor_recall")


def test_a_column_of_words_colours_as_labels_do(other_tools_map):
    with h5py.File("map.h5", "a") as stored:
        stored["kind"] = ["B", "T"] * 150
    assert picture("map.h5", "--color", "kind", ranks=2) == picture("map.h5", "--labels", "kind") != picture("map.h5")


def test_a_map_in_an_anndata_file_keeps_the_labels_that_it_was_drawn_with():
    run("convert", "points.h5", "-o", "cells.h5ad")
    with h5py.File("cells.h5ad", "a") as stored:
        stored.move("obs/labels", "obs/cell_type")
    run("embed", "cells.h5ad", "--labels", "cell_type", "--method", "pca", "-o", "mapped.h5ad")
    assert picture("mapped.h5ad") == picture("mapped.h5ad", "--labels", "cell_type")
    assert picture("mapped.h5ad") != picture("mapped.h5ad", "--labels", "none")


def test_each_format_is_written_and_may_be_written_again(other_tools_map):
    for name, start in [("a.svg", b"<?xml"), ("a.pdf", b"%PDF"), ("a.html", b"<!DOCTYPE html>")]:
        for _ in range(2):
            run("plot", "map.h5", "map.h5:/embedding", "-o", name, "--title", "<b>&", "--size", 100)
        assert Path(name).read_bytes().startswith(start)
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")


def test_wrong_calls_are_refused(other_tools_map):
    save("short.h5", embedding=np.eye(2))
    Path("mine.png").write_bytes(b"a photograph")
    assert "mine.png" in refusal("plot", "map.h5", "-o", "mine.png", status=None)
    assert Path("mine.png").read_bytes() == b"a photograph"
    assert "png, svg, pdf" in refusal("plot", "map.h5", "-o", "a.jpg", status=2)
    assert "has 2 rows" in refusal("plot", "map.h5", "short.h5", "-o", "a.png")
    assert "needs labels" in refusal("plot", "short.h5", "-o", "a.png", "--color", "label")
    assert "age" in refusal("plot", "map.h5", "-o", "a.png", "--color", "age", status=None)
    assert not Path("a.png").exists()
