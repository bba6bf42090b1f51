"""Where results that are slow to work out are kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Return the user's own cache folder. It may not exist, and it may not be writable."""
    return Path(os.environ.get("DICELANG_CACHE") or user_cache_path("dicelang", appauthor=False))
