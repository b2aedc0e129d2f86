"""Usage: python checker CERTIFICATE. Exit status: 0 proved, 1 rejected, 2 no file to read, 3 a limit was reached."""

import argparse
import importlib.util
import sys
from pathlib import Path


def main() -> int:
    # Python runs a folder as a script and not as a package, so it is loaded as one here, whatever its name.
    spec = importlib.util.spec_from_file_location("checker", Path(__file__).with_name("__init__.py"))
    if spec is None:
        raise ImportError("the checker's folder is incomplete")
    sys.modules["checker"] = importlib.util.module_from_spec(spec)
    rules = importlib.import_module("checker.verdict")

    parser = argparse.ArgumentParser(prog="checker", description=__doc__)
    parser.add_argument("certificate", type=Path)
    parser.add_argument("--steps", type=int, default=rules.MAX_STEPS, help="give up after this much arithmetic")
    options = parser.parse_args()
    try:
        verdict = rules.verify(options.certificate, options.steps)
    except OSError as error:
        parser.error(str(error))
    print(verdict)
    return 0 if verdict.valid else 3 if verdict.rule == "limit" else 1


if __name__ == "__main__":
    sys.exit(main())
