import os
import subprocess
import sys
from pathlib import Path


def test_the_demo_marks_a_pinpoint_compares_versions_and_lists_duties(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PAGETRAIL_HOME": str(tmp_path)}
    script = Path(__file__).parents[2] / "examples" / "demo" / "run.sh"
    done = subprocess.run(script, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *_, cited, changed, register = done.stdout.split("\n== ")
    assert "12 hours" in cited and (tmp_path / "marked.png").read_bytes().startswith(b"\x89PNG")
    assert "48" in changed and "inserted" in changed
    assert "notify the Council" in register and "48 hours" not in register
