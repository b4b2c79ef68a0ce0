import json
from types import SimpleNamespace

import pytest

from tutorial.cli import main


@pytest.fixture
def midturn(tmp_path, monkeypatch, capsys):
    """Run the command in a folder where each keyword has become a log of that name."""
    monkeypatch.chdir(tmp_path)

    def run(*words, **logs):
        for name, log in logs.items():
            text = log if isinstance(log, str) else "\n".join(map(json.dumps, log))
            (tmp_path / name).write_text(text, encoding="utf-8")
        status = main(words)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
