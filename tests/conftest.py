from itertools import count

import pytest

_numbers = count()


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test has a disk cache of its own, outside the checkout. It is only made on first use."""
    folder = tmp_path_factory.getbasetemp() / "caches" / str(next(_numbers))
    monkeypatch.setenv("POLYSHADE_CACHE_DIR", str(folder))
    return folder
