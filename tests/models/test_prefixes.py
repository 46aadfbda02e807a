from masguard.models.embedded.prefixes import Prefixes

SYSTEM = list(range(200))


def use(prefixes, prompt):
    prefixes.see(prompt)
    return prefixes.choose(prompt)


def test_only_the_shared_part_is_kept():
    prefixes = Prefixes(capacity=600)
    assert [use(prefixes, SYSTEM + [1000 + n] * 50) for n in range(20)] == [240] + [200] * 19
    assert not prefixes.full


def test_a_longer_prefix_is_kept_once_it_pays():
    prefixes = Prefixes(capacity=10_000)
    for n in range(2):
        use(prefixes, SYSTEM + [1000 + n] * 50)
    assert [use(prefixes, [*SYSTEM, *[7] * 60, n, n, n]) for n in range(10, 16)] == [200] * 4 + [260] * 2


def test_the_next_turn_of_a_new_conversation_finds_the_first_in_the_cache():
    prefixes = Prefixes(capacity=10_000)
    assert use(prefixes, [1] * 40) == 0
    assert use(prefixes, SYSTEM) == use(prefixes, SYSTEM + [7] * 50) == 190


def test_it_says_when_it_is_full():
    prefixes = Prefixes(capacity=400)
    for n in (1, 1, 2, 2, 3, 3):
        use(prefixes, [n] * 150)
    assert prefixes.full
    prefixes.clear()
    assert prefixes.longest([1] * 150) == 0
