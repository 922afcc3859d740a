"""The example plug-in's store passes the suite, as docs/extending.md says to run it."""

from tests.support.examples import examples

exec(next(each for each in examples("extending.md", "python") if "pagetrail.testing" in each))
