"""Where the tests find the checkout's files."""

from pathlib import Path

SUPPORT = Path(__file__).parent
STORED = SUPPORT.parent / "stored"
ROOT = SUPPORT.parents[1]
