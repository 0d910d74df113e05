import os
import signal
import tempfile

import pytest

from xlmrsa_spacy.cli._signals import exit_on_signals


@pytest.fixture(autouse=True)
def _default_handlers():
    numbers = signal.SIGTERM, signal.SIGHUP
    before = {number: signal.signal(number, signal.SIG_DFL) for number in numbers}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_signal_leaves_no_copy_of_the_reviews(cli, small, tmp_path, monkeypatch, number, output):
    def pipe(docs, **options):
        if (first := next(iter(docs), None)) is None:
            return
        yield small(first)
        assert len(list(tmp_path.rglob("*.partial"))) == len(list(tmp_path.rglob("stdin"))) == 1
        assert signal.getsignal(number) is not signal.SIG_DFL
        signal.raise_signal(number)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("xlmrsa_spacy.cli.analyze.load_on_device", lambda *_: small)
    monkeypatch.setattr(small, "pipe", pipe)
    reading, writing = os.pipe()
    os.write(writing, b"The soup was good.\nThe waiter was rude.\n")
    os.close(writing)
    with os.fdopen(reading) as stdin, pytest.raises(SystemExit) as stop:
        monkeypatch.setattr("sys.stdin", stdin)
        cli("analyze", "-o", output)
    assert (stop.value.code, list(tmp_path.iterdir())) == (128 + number, [])
    assert signal.getsignal(number) is signal.SIG_DFL


def test_nohup_still_works():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with exit_on_signals():
        assert signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
