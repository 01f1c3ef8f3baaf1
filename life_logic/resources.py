"""Where rules/ and fixtures/ are, and which optional packages are installed."""

import time
from importlib.util import find_spec
from pathlib import Path

from life_logic.errors import MissingToolError

IMPORTED_AT = time.time()
"""A file that has changed since may differ from what this process has loaded."""

PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; an editable install reads the checkout.
_DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent

RULES = _DATA / "rules"
FIXTURES = _DATA / "fixtures"


def installed(*packages: str) -> bool:
    """Whether all of these packages can be imported."""
    return all(find_spec(package) for package in packages)


def require_extra(purpose: str, *packages: str, extra: str = "all") -> None:
    """Refuse, with the mend, unless these packages of an extra are installed."""
    for package in packages:
        if not installed(package):
            mend = f'In the life-logic folder, run: pip install ".[{extra}]"'
            raise MissingToolError(f"{purpose} needs the package {package}. {mend}")
