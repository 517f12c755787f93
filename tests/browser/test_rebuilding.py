"""A book of two pages, built with the real extension, shows what a rebuild runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PAGE = """---
kernelspec: {{display_name: Python 3, name: python3}}
file_format: mystnb
---
# {name}

```{{code-cell}}
print("{name}", file=open("ran.txt", "a"), flush=True)
```
"""
CONF = """
import sys
sys.path.append("book/_ext")
extensions, nb_execution_mode, root_doc = ["myst_nb", "freshness"], "inline", "one"
suppress_warnings = ["toc"]
"""


def test_only_stale_pages_run_again(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "book/_ext", tmp_path / "book/_ext")
    files = {f"{name}.md": PAGE.format(name=name) for name in ("one", "two")}
    files |= {"conf.py": CONF, "lib/a.py": "1", "data/computed/a.csv": "1", "requirements.txt": ""}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def build():
        (tmp_path / "ran.txt").write_text("")
        command = [sys.executable, "-m", "sphinx", "-b", "dummy", "-q", ".", "_build"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return (tmp_path / "ran.txt").read_text().split()

    assert build() == ["one", "two"]
    (tmp_path / "two.md").write_text(files["two.md"] + "\nMore.")
    assert build() == ["two"]
    for name in ("lib/a.py", "data/computed/a.csv"):
        (tmp_path / name).write_text("2")
        os.utime(tmp_path / name, (0, 0))  # as when an older copy is moved into place
        assert build() == ["one", "two"]
