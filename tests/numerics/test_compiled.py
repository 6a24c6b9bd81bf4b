import importlib.util
import sys

import numba
import numpy as np
import pytest

from hintsight.numerics.compiled import kernel

SOURCE = """
from hintsight.numerics.compiled import kernel

@kernel()
def total(values):
    result = 0.0
    for index in range(len(values)):
        result += values[index]
    return result
"""
CONTIGUOUS, STRIDED = np.arange(8.0)[:4], np.arange(8.0)[::2]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def start(tmp_path, monkeypatch, cache):
    """Gives the kernel as a new process would find it."""
    (tmp_path / "summing.py").write_text(SOURCE)

    def load():
        spec = importlib.util.spec_from_file_location("summing", tmp_path / "summing.py")
        monkeypatch.setitem(sys.modules, "summing", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.total

    return load


def loads(compiled):
    return sum(compiled.stats.cache_hits.values())


def test_signatures_compiled_by_different_processes_share_no_file(start, cache):
    first, second = start(), start()
    first(CONTIGUOUS)
    (file,) = cache.rglob("*.nbc")
    before = file.read_bytes()
    file.unlink()  # the second has not yet seen what the first writes
    second(STRIDED)
    file.write_bytes(before)
    later = start()
    assert (later(STRIDED), later(CONTIGUOUS), loads(later)) == (12, 6, 2)


def test_code_compiled_for_a_stated_signature_serves_a_plain_call(start):
    start().compile(numba.float64(numba.float64[::1]))
    later = start()
    assert (later(CONTIGUOUS), loads(later)) == (6, 1)


def test_another_signatures_code_is_never_run(start, cache):
    first = start()
    first(CONTIGUOUS), first(STRIDED)
    one, other = cache.rglob("*.nbc")
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0]), one.write_bytes(contents[1])
    later = start()
    assert (later(STRIDED), later(CONTIGUOUS), loads(later)) == (12, 6, 0)


@pytest.mark.parametrize(
    "damage", [lambda code: b"", lambda code: code[:900], lambda code: code[:900] + bytes(64) + code[964:]]
)
def test_a_damaged_file_is_compiled_again_and_mended(start, cache, damage):
    start()(STRIDED)
    (file,) = cache.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    for expected_loads in (0, 1):
        later = start()
        assert (later(STRIDED), loads(later)) == (12, expected_loads)


def test_an_unusable_folder_costs_only_time(start, cache):
    cache.write_text("a file is in the way")
    assert start()(STRIDED) == 12


def test_an_edit_to_a_callee_in_another_file_is_compiled_in(start, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "summing.py").write_text(
        "from weights import weight" + SOURCE.replace("+= ", "+= weight() * ")
    )
    for factor in (1, 2):
        (tmp_path / "weights.py").write_text(f"import numba\n@numba.njit\ndef weight(): return {factor}")
        assert start()(STRIDED) == 12 * factor
        del sys.modules["weights"]


def test_closures_of_one_function_keep_their_own_code(cache):
    def adding(step):
        return kernel()(lambda value: value + step)

    assert [adding(step)(1) for step in (1, 2, 1)] == [2, 3, 2]
