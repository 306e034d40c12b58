"""Arithmetic on the counters of a loop. The expected text is R 4.5.3's."""

from rmodels import base


def test_two_counters_give_an_integer_and_a_typed_number_a_double(capsys):
    for i in base.seq(100000, 100000):
        for value in (i + i, -i, i * 2, i + 0.0):
            base.print(value)
        for value in (i - i, i // i, i % i, i / i):
            base.print(base.class_(value))
    numbers = "[1] 200000\n[1] -100000\n[1] 2e+05\n[1] 1e+05\n"
    assert capsys.readouterr().out == numbers + '[1] "integer"\n' * 3 + '[1] "numeric"\n'
