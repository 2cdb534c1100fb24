"""No output costs an input or another output, and pipes and devices are written to."""

import json
import os
import signal
import subprocess
import sys

import pytest

import warehouse_fs as wfs
from warehouse_fs.cli.app import app

ROWS = "x,y\n" + "1,0\n2,1\n" * 30
COMMAND = [sys.executable, "-m", "warehouse_fs"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "delta" / "_delta_log").mkdir(parents=True)
    for name in ("data/a.csv", "other.csv"):
        (tmp_path / name).write_text(ROWS)
    (tmp_path / "link.csv").hardlink_to("data/a.csv")
    wfs.bins("data", target="y", save_bins="bins.json")
    return tmp_path


def run(*arguments):
    app.main(arguments, standalone_mode=False)


@pytest.mark.parametrize(
    "arguments",
    [
        "score data --target y --save-bins same.json -o data/../same.json",
        "score data --target y --use-bins bins.json --save-bins bins.json",
        "construct data --targets y --save same.json -o same.json",
        "score data --target y -o data/scores.csv",
        "score data/*.csv --target y -o data/scores.csv",
        "score data/?.csv --target y -o data/a.csv",
        "score data --target y -o link.csv",
        "score delta --target y -o delta/scores.json",
        "score data --target y --query FROM'other.csv' -o other.csv",
        "apply bins.json data -o data/binned.parquet",
    ],
)
def test_a_harmful_output_is_refused_before_any_work(folder, arguments):
    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = files()
    with pytest.raises(wfs.InputError, match="would be overwritten|would become part of"):
        run(*arguments.split())
    assert files() == before


def test_the_functions_refuse_too():
    with pytest.raises(wfs.InputError, match="would be overwritten"):
        wfs.report("data", target="y", output="same.html", save_bins="same.html")
    with pytest.raises(wfs.InputError, match="would be overwritten"):
        wfs.score("data", target="y", use_bins="bins.json", save_bins="bins.json")


@pytest.mark.parametrize(("source", "output"), [("data", "data/s.json"), ("data/a*.csv", "data/s.csv")])
def test_an_output_that_will_not_be_read_may_lie_beside_the_data(source, output):
    run("score", source, "--target", "y", "-o", output)
    assert wfs.score(source, target="y")["rows"][0] == 60


@pytest.mark.parametrize("command", ["score data --target y", "apply bins.json data"])
def test_a_fifo_is_written_to(folder, command):
    os.mkfifo(pipe := folder / "pipe")
    with pipe.open("r+b", buffering=0) as held:
        run(*command.split(), "--format", "json", "-o", "pipe")
        assert pipe.is_fifo()
        assert json.loads(held.read(60_000))


def test_standard_output_is_appended_to_and_the_null_device_stays(folder):
    (log := folder / "log").write_text("earlier\n")
    with log.open("a") as out:
        arguments = ["score", "data", "--target", "y", "-o", "/dev/stdout", "--save-bins", "/dev/null"]
        subprocess.run([*COMMAND, *arguments], stdout=out, check=True)
    assert log.read_text().startswith("earlier\nfeature,kind,")
    assert (folder / os.devnull).is_char_device()


def test_sigterm_leaves_nothing(folder, monkeypatch):
    (scratch := folder / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    endless = "SELECT i % 2 AS y, i AS x FROM range(10000000000000) AS numbers (i) WHERE hash(i) = 0"
    command = [*COMMAND, "score", "-", "--target", "y", "--query", endless]
    with (
        (folder / "other.csv").open() as rows,
        subprocess.Popen(command, stdin=rows, stderr=subprocess.PIPE, text=True) as process,
    ):
        try:
            assert process.stderr.readline().endswith("...\n")
            assert list(scratch.glob("warehouse-fs-*"))
            process.send_signal(signal.SIGTERM)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 143
    assert not list(scratch.glob("warehouse-fs-*"))
