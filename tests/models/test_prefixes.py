from masguard.models.embedded.prefixes import Prefixes

SYSTEM = list(range(200))


def use(prefixes, prompt):
    prefixes.see(prompt)
    return prefixes.choose(prompt)


def test_only_the_shared_part_is_kept():
    prefixes = Prefixes(capacity=400)
    assert [use(prefixes, SYSTEM + [1000 + n] * 50) for n in range(20)] == [0] + [200] * 19
    assert not prefixes.full


def test_a_longer_prefix_is_kept_once_it_pays():
    prefixes = Prefixes(capacity=10_000)
    for n in range(2):
        use(prefixes, SYSTEM + [1000 + n] * 50)
    assert [use(prefixes, [*SYSTEM, *[7] * 60, n, n, n]) for n in range(10, 16)] == [200] * 4 + [260] * 2


def test_it_says_when_it_is_full():
    prefixes = Prefixes(capacity=400)
    for n in (1, 1, 2, 2, 3, 3):
        use(prefixes, [n] * 150)
    assert prefixes.full
    prefixes.clear()
    assert prefixes.longest([1] * 150) == 0
