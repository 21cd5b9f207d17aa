"""Damage that the HDF5 library itself does not survive gets one message too."""

import struct
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import read, refusal, run, save


def overwrite(file, offset, replacement):
    data = bytearray(Path(file).read_bytes())
    data[offset : offset + len(replacement)] = replacement
    Path(file).write_bytes(data)


def save_with_texts(file):
    with h5py.File(file, "w") as stored:
        stored["points"] = read("points.h5", "points")
        stored["labels"] = np.array(["cat", "dog", "eel"] * 100, dtype=h5py.string_dtype())
        return stored["labels"].id.get_offset()


def empty_first_heap_object(file):
    """An object of number 0 and size 0 never lets a walk through the heap of texts advance."""
    overwrite(file, Path(file).read_bytes().index(b"GCOL") + 16, bytes(16))


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_text_that_points_outside_its_heap(ranks):
    labels = save_with_texts("bad.h5")
    overwrite("bad.h5", labels + 16 * 290 + 12, struct.pack("<I", 0x7FFFFFF0))
    message = refusal("embed", "bad.h5", "-o", "map.h5", ranks=ranks)
    assert "bad.h5" in message and "/labels" in message and "on rank" not in message


def test_a_heap_without_end():
    save_with_texts("bad.h5")
    empty_first_heap_object("bad.h5")
    message = refusal("embed", "points.h5", "--labels", "bad.h5:/labels", "-o", "map.h5", ranks=2)
    assert "bad.h5" in message and "/labels" in message and "on rank" not in message


def test_a_damaged_map_of_an_earlier_comparison():
    call = ["compare", "points.h5", "-o", "out", "--methods", "pca"]
    run(*call)
    empty_first_heap_object("out/pca.h5")
    assert "pca.h5" in refusal(*call)


@pytest.mark.parametrize(
    "call", ["embed points.h5 --graph points.h5:/points,bad.h5:/points", "plot map.h5 --color bad.h5"]
)
def test_damage_is_found_in_any_file_that_a_call_opens(call):
    save("map.h5", embedding=read("points.h5", "points")[:, :2])
    overwrite("bad.h5", save_with_texts("bad.h5") + 16 * 290 + 12, struct.pack("<I", 0x7FFFFFF0))
    message = refusal(*call.split(), "-o", "out.png" if "plot" in call else "out.h5", ranks=2)
    assert "bad.h5" in message and "/labels" in message and "on rank" not in message


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("flaw", ["short", "called raw"])
def test_a_late_chunk_that_holds_too_little(flaw, ranks):
    with h5py.File("bad.h5", "w") as stored:
        points = stored.create_dataset("points", data=np.eye(3000, 200), chunks=(1000, 200), compression="gzip")
        points.id.write_direct_chunk((2000, 0), zlib.compress(bytes(80)), filter_mask=int(flaw == "called raw"))
    message = refusal("embed", "bad.h5", "-o", "map.h5", ranks=ranks)
    assert message == "flatland: bad.h5:/points is damaged in the chunk that begins at row 2001"
