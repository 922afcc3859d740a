"""Runs the real command in a process of its own."""

import json
import os
import subprocess
import sys


class Command:
    program = ("-m", "pagetrail")

    def __init__(self, home, **settings):
        self.home = home
        given = {f"PAGETRAIL_{name.upper()}": str(value) for name, value in settings.items()}
        self.environment = {**os.environ, "PAGETRAIL_HOME": str(home), **given}

    def start(self, *arguments, **options):
        command = [sys.executable, *self.program, *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=self.environment, **pipes, **options)

    def __call__(self, *arguments, status=0, given=b"", **options):
        """Standard output and standard error, after checking the exit status."""
        with self.start(*arguments, **options) as process:
            try:
                output, errors = process.communicate(given, timeout=600)
            finally:
                process.kill()
        assert process.returncode == status, (output.decode(errors="replace"), errors.decode())
        assert b"Traceback" not in errors, errors.decode()
        return output, errors.decode()

    def json(self, *arguments, **options):
        return [json.loads(line) for line in self(*arguments, "--json", **options)[0].splitlines()]
