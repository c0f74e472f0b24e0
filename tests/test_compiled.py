from numba.core.caching import CacheImpl

from rugbylab._core.compiled import compiled


def test_a_loop_runs_when_there_is_nowhere_to_cache_it(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    double = compiled(lambda x: 2 * x)
    assert double(3) == 6 and double.signatures and not double.stats.cache_path
