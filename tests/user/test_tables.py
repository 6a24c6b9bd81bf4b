import csv
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hintsight import api
from hintsight.errors import InputError
from hintsight.numerics.arrays import table
from hintsight.user import columns, tables

ROWS = np.array([[0.6, -0.8, 1, 0], [1250.5, 1e-7, 0.707, -0.707], [3, 4, 0, 1]])
FRAME = pd.DataFrame(ROWS, columns=["c1", "c2", "v1", "v2"])
WRITERS = {
    "savetxt": lambda path: np.savetxt(path, ROWS),
    "savetxt, commas": lambda path: np.savetxt(path, ROWS, delimiter=",", header="c1,c2,v1,v2"),
    "savetxt, header unlike the rows": lambda path: np.savetxt(path, ROWS, header="c1,c2,v1,v2"),
    "savetxt, a remark": lambda path: np.savetxt(path, ROWS, header="scaled run v2\nlosses, then hints"),
    "savetxt, a footer": lambda path: np.savetxt(path, ROWS, header="c1 c2 v1 v2", footer="end of run 3"),
    "savetxt, names in a sentence": lambda path: np.savetxt(path, ROWS, header="columns: c1, c2, v1, v2"),
    "savetxt, a title": lambda path: np.savetxt(path, ROWS, header="hintsight, with a hint: losses, hints"),
    "savetxt, no space after #": lambda path: np.savetxt(path, ROWS, header="my data", comments="#"),
    "pandas, an empty note": FRAME.assign(note="").set_axis(["a", "b", "c"]).to_csv,
    "pandas, a column that says how rows were pooled": FRAME.assign(pooled=["mean", "max", "mean"]).to_csv,
    "pandas, words of summaries in notes": FRAME.assign(note=["mean reversion", "25%", "summer"]).to_csv,
    "pandas, no label and one note": lambda path: FRAME.assign(note=["", "x", ""]).to_csv(
        path, index_label=False
    ),
    "pandas": FRAME.to_csv,
    "pandas, no label for the index": lambda path: FRAME.to_csv(path, index_label=False),
    "pandas, none for a shuffled one": lambda path: FRAME.set_axis([7, 2, 4]).to_csv(path, index_label=False),
    "pandas, labels like remarks": FRAME.set_axis(["# 1", "#2", "# of days"]).to_csv,
    "pandas, both": lambda path: FRAME.set_axis(["#a", "#b", "#c"]).to_csv(path, index_label=False),
    "pandas, a note of two lines": FRAME.assign(note="one\ntwo").to_csv,
    "pandas, named index": FRAME.set_axis(["a, b", "c", "d"]).rename_axis("day").to_csv,
    "pandas, reordered": FRAME.assign(note="x")[["v2", "note", "c1", "v1", "c2"]].to_csv,
    "pandas, tabs": lambda path: FRAME.to_csv(path, sep="\t"),
    "pandas, European": lambda path: FRAME.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
}
TEXTS = {
    "Octave": "# name: A\n# rows: 3\n# columns: 4\n 0.6 -0.8 1 0\n 1250.5 1e-07 0.707 -0.707\n 3 4 0 1\n\n\n",
    "typed": "c1, c2, v1, v2\n0.6, −0.8, 1, 0,,\n# 9, 9, 9, 9\n1250.5, 1e-7, .707, -.707\n# so far\n3, 4, 0, 1\n",
    "a row struck out": "c1 c2 v1 v2\n# 9 9 9 9\n0.6 -0.8 1 0\n#later\n1250.5 1e-7 .707 -.707\n3 4 0 1\n",
    "write.csv": '"","c1","c2","v1","v2"\n"1",0.6,-0.8,1,0\n"2",1250.5,1e-07,0.707,-0.707\n"3",3,4,0,1\n',
    "data.frame of matrices": '"c.1","c.2","v.1","v.2"\n0.6,-0.8,1,0\n1250.5,1e-07,0.707,-0.707\n3,4,0,1\n',
    "write.csv2": '"";"c1";"c2";"v1";"v2"\n"1";0,6;-0,8;1;0\n"2";1250,5;1e-07;0,707;-0,707\n"3";3;4;0;1\n',
    "write.table": '"c1" "c2" "v1" "v2"\n"1" 0.6 -0.8 1 0\n"2" 1250.5 1e-07 0.707 -0.707\n"3" 3 4 0 1\n',
    "spreadsheet": "\ufeffLosses c1, c2 of May;;;\r\n;;;\r\nC1;C2;V1;V2\r\n0,6;-0,8;1;0\r\n;;;\r\n\r\n"
    "1250,5;1E-07;0,707;-0,707\r\n3;4;0;1",
    "quoted decimal commas": 'c1,c2,v1,v2\n"0,6","-0,8",1,0\n"1250,5",1e-7,"0,707","-0,707"\n3,4,0,1\n',
}
FAULTS = {
    "day,c1,v1\nMon,1,1\nTue,2,1\nTotal,3,2\n": "line 4 is labelled Total",
    "t,c1,v1\n1,1,1\n2,1,1\n3,1,1\n,3,3\n": "line 5 is not numbered like the rows above it",
    ",c1,v1\n0,1,1\n1,1,1\n2,1,1\n50%,1,1\n75%,1,1\n": "line 5 is not numbered",
    "day,c1,v1\nMon,1,1\n#Tue,2,1\n": "line 3 may be a comment or a row",
    ",c1,v1\n# 0,1,1\n# 1,2,1\n": "no rows",
    "c1,c2,v1\n1,2,1\n": "column v2 is missing",
    "v1,v2\n1,2\n": "no line names the columns",
    "c1,c2,h1,h2\n1,2,1,0\n": "column v1 is missing: if h1 holds hints",
    "c1,c2,Hint 1,Hint 2\n1,2,1,0\n": "if hint 1 holds hints",
    "c1,c2,guess[0],guess[1]\n1,2,1,0\n": "holds hints",
    "c1,v\n1,1\n": "if v holds hints",
    "# name: c\n 1 2\n# name: v\n 1 0\n": "several of Octave's matrices",
    "# loss1 hint1 loss2 hint2\n0.6 1 0.8 0\n": "mixes the losses and the hints",
    "c1,v1,note\n0,0.5,1,\n1,0.5,1,\n": "start with a label, or end with a spare cell",
    "c1,v1\n0.5,0.5,1\n1.5,0.5,1\n": "that of the labels too",
    "c1 v1 note\n0 0.5 1 \n1 0.5 1 \n": "an empty cell cannot be seen",
    "# hints, then losses\n0.6 0.8 1 0\n": "puts the hints first",
    'c1,v1,note\n1,1,"open\n2,1,x\n': "never closed",
    "c1,c2,v1,v2\n0.6,0.8,1,0,5\n0.7,0.8,1,0,5\n": "line 2 has 5 cells",
    "": "the file is empty",
    "c1,c2,v1,v2\n": "no rows",
    "c1,c2,v1,v2\n1,2,1,0\n\n1,,1,0\n": r"row 2 \(line 4\), column c2 is empty",
    "c1,c2,v1,v2\n1,NaN,1,0\n": "column c2 holds 'NaN'",
    "c1,c2,v1,v2\n#N/A,1,1,0\n": "column c1 holds '#N/A'",
    "c1,c2,v1,v2\n1,1e999,1,0\n": "column c2 holds '1e999'",
    "c1,c2,c3,v1,v2\n1,2,3,1,0\n": "column v3 is missing",
    "c1,c1,v1,v2\n1,2,1,0\n": "two columns are named c1",
    "c1,c2,v1,v2\n1,2,1\n": "line 2 has 3 cells, not 4",
    "c1,c2,v1,v2\n0,6,1,1,0\n": "line 2 has 5 cells, not 4",
    'c1,c2,v1,v2\n"1,250",2,1,0\n': "'1,250' is ambiguous",
    "c1;c2;v1;v2\n1.250;2;1;0\n": "'1.250' is ambiguous",
    "c1;c2;v1;v2\n1.250,5;2;1;0\n": "ambiguous",
    "0,1,2,3\n0.6,0.8,1,0\n": "pandas' column numbers",
    "0,0.6,0.8,1\n1,0.6,0.8,1\n": "an index of the rows",
    "0.6 0.8 1\n": "3 unnamed columns",
    "a,b,c,d\n1,2,1,0\n": "no line names the columns",
    "PK\3\4\0\0": "not UTF-8 text",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rounds.csv"


def read(path):
    return np.hstack(tables.read(path, "losses", "hints"))


@pytest.mark.parametrize("writer", WRITERS)
def test_what_numpy_and_pandas_write_is_read_exactly(path, writer):
    WRITERS[writer](path)
    assert np.array_equal(read(path), ROWS)


@pytest.mark.parametrize("writer", TEXTS)
def test_what_r_and_spreadsheets_write_is_read_exactly(path, writer):
    path.write_bytes(TEXTS[writer].encode())
    assert np.array_equal(read(path), ROWS)


@pytest.mark.parametrize("text", FAULTS)
def test_a_fault_is_named(path, text):
    path.write_text(text)
    with pytest.raises(InputError, match=FAULTS[text]):
        read(path)


@pytest.mark.parametrize(
    "label", ["mean", "Std. Dev.", "TOTAL:", "Grand Total", "Sum of losses", "max", "All"]
)
@pytest.mark.parametrize("row", range(3))
def test_a_summary_is_named_wherever_its_label_is(path, label, row):
    labels = [label if place == row else place for place in range(3)]
    for write in (
        FRAME.set_axis(labels).to_csv,
        FRAME.assign(day=labels).to_csv,
        lambda path: FRAME.set_axis(labels).to_csv(path, index_label=False),
    ):
        write(path)
        with pytest.raises(InputError, match=f"line {row + 2} is labelled {label}"):
            read(path)
    for index in (labels, [["run"] * 3, labels]):
        with pytest.raises(InputError, match=f"row {row + 1} of the losses is labelled {label}"):
            api.replay(FRAME.set_axis(index)[["c1", "c2"]], ROWS[:, 2:], "l2", "ogd")


def test_what_describe_adds_is_named(path):
    for frame, line in ((pd.concat([FRAME, FRAME.describe()]), 5), (FRAME.describe(), 2)):
        frame.to_csv(path)
        with pytest.raises(InputError, match=f"line {line} is labelled count"):
            read(path)


@pytest.mark.parametrize("mark", ["#", "# ", "  # ", "## ", "% ", "//"])
@pytest.mark.parametrize("row", range(3))
def test_a_row_that_is_commented_out_is_skipped(path, mark, row):
    dated = FRAME.set_axis(pd.date_range("2024-01-01", periods=3))
    for text in (
        FRAME.to_csv(),
        FRAME.to_csv(index=False),
        FRAME.to_csv(index_label=False),
        FRAME.to_csv(index=False, header=False, sep=" "),
        FRAME.assign(note="").to_csv(quoting=csv.QUOTE_ALL),
        dated.to_csv(sep=";", decimal=","),
    ):
        lines = text.splitlines()
        lines[row - 3] = mark + lines[row - 3]
        path.write_text("\n".join(lines))
        assert np.array_equal(read(path), np.delete(ROWS, row, axis=0))


@pytest.mark.parametrize("names", [["c1"], ["c1", "c2"]])
def test_named_losses_need_no_hints(path, names):
    losses = np.array([[1.125, -0.5], [-1.375, 2.125]])[:, : len(names)]
    np.savez(path.with_suffix(".npz"), losses=losses)
    for index in (True, False):
        pd.DataFrame(losses, columns=names).to_csv(path, index=index)
        for file in (path, path.with_suffix(".npz")):
            assert np.array_equal(api.read_rounds(file), [losses, 0 * losses])


def test_a_game_without_hints_is_replayed(hintsight):
    FRAME[["c1", "c2"]].to_csv("losses.csv")
    hinted, bare = (api.replay(ROWS[:, :2], hints, "l2", "ogd") for hints in (ROWS[:, 2:], None))
    assert (bare.regret, bare.bound, bare.margin, bare.wrong_rows) == (hinted.regret, hinted.bound, None, [])
    assert f"{bare.regret:.8g}" in hintsight("replay", "losses.csv", "--set", "l2", "--learner", "ogd").out


def test_whole_numbers_from_savetxt_are_not_taken_for_an_index(path):
    np.savetxt(path, rows := [[0, 1, 0, 1], [1, 0, 1, 0]], fmt="%d")
    assert read(path).tolist() == rows


def test_compressed_tables_and_single_arrays_are_read(tmp_path):
    FRAME.to_csv(tmp_path / "rounds.csv.gz")
    np.save(tmp_path / "rounds.npy", ROWS)
    for name in ("rounds.csv.gz", "rounds.npy"):
        assert np.array_equal(read(tmp_path / name), ROWS)
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
        with pytest.raises(InputError, match=name):
            read(tmp_path / name)


@pytest.mark.parametrize("suffix", [".pkl", ".json", ".zip"])
def test_another_format_is_named(path, suffix):
    {".pkl": FRAME.to_pickle, ".json": FRAME.to_json, ".zip": FRAME.to_csv}[suffix](path.with_suffix(suffix))
    with pytest.raises(InputError, match=f"a {suffix} file is no text table, save it as CSV"):
        read(path.with_suffix(suffix))


def test_what_is_missing_from_a_frame_or_masked_is_not_taken_for_a_number():
    nullable = FRAME.convert_dtypes()
    assert np.array_equal(table(nullable, "the losses"), ROWS)
    nullable.iloc[1, 0] = pd.NA
    for values in (nullable, np.ma.masked_greater(ROWS, 1000)):
        with pytest.raises(InputError, match="row 2 of the losses is not finite"):
            table(values, "the losses")


class LeavesAFile:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_nothing_is_unpickled(hintsight):
    np.savez("objects.npz", losses=np.array([[LeavesAFile()]]))
    Path("pickle.npz").write_bytes(pickle.dumps(LeavesAFile()))
    for name, cause in {"objects.npz": "not a plain array", "pickle.npz": "not a whole .npz"}.items():
        assert cause in hintsight("minimax", name, "--set", "l2", "--horizon", 1).refusal
    assert not Path("unpickled").exists()


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"losses": ROWS, "hint": ROWS}, "no array named hints"),
        ({"losses": ROWS, "hints": ROWS[:2]}, "the hints have (2, 4)"),
        ({"losses": ROWS[0], "hints": ROWS[0]}, "shape (4,)"),
        ({"losses": ROWS * [[1], [np.nan], [1]], "hints": ROWS}, "row 2 of the losses is not finite"),
        ({"losses": ROWS, "hints": ROWS + np.c_[[0, 0, np.inf]]}, "row 3 of the hints is not finite"),
        ({"losses": ROWS * 1j, "hints": ROWS}, "real numbers"),
    ],
)
def test_a_faulty_archive_gets_one_line(hintsight, arrays, cause):
    np.savez("rounds.npz", **arrays)
    assert cause in hintsight("replay", "rounds.npz", "--set", "l2", "--learner", "ftl").refusal


def test_the_limits_on_size_hold(path, monkeypatch):
    path.write_text("c1,v1\n" + "1,1\n" * (tables.MOST_LINES + columns.HEADER_LINES))
    with pytest.raises(InputError, match="limited to 150 MB and 2,000,000 rows"):
        read(path)
    monkeypatch.setattr(tables, "MOST_NUMBERS", ROWS.size - 1)
    np.savez(path.with_suffix(".npz"), losses=ROWS, hints=ROWS)
    with pytest.raises(InputError, match="more than 11 numbers"):
        read(path.with_suffix(".npz"))
