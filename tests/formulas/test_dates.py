"""Dates and times keep their unit. Expected values follow from y = 10 + 0.5 * row."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import rmodels as r

Y = 10 + 0.5 * np.arange(48)
HOURLY = pd.DataFrame({"t": pd.date_range("2024-01-01", periods=48, freq="h"), "y": Y})
DAILY = pd.DataFrame({"t": pd.date_range("2025-05-15", periods=48), "y": Y})
NOISY = HOURLY.assign(y=Y + np.sin(np.arange(48.0) ** 2) / 100)
FORMULAS = ["y ~ t", "y ~ poly(t, 2)", "y ~ as.numeric(t)", "y ~ ns(t, 3)", "y ~ as.numeric(t - as.Date('2023-12-31'))"]


@pytest.mark.parametrize("formula", [*FORMULAS, "y ~ scale(t)", "y ~ I(as.numeric(difftime(t, '2024-01-01')) + 1)"])
@pytest.mark.parametrize("new", [pd.Timestamp("2024-01-02"), datetime.date(2024, 1, 2), "2024-01-02"])
def test_an_hourly_fit_predicts_at_midnight(formula, new):
    assert r.predict(r.lm(formula, HOURLY), {"t": [new]}).iloc[0] == approx(22)


@pytest.mark.parametrize(
    "predicted",
    [
        lambda new: r.predict(r.glm("y ~ t", data=NOISY), {"t": new}),
        lambda new: r.predict(r.gam("y ~ s(t)", data=NOISY), {"t": new}),
        lambda new: r.predict(r.rlm("y ~ t", data=NOISY), {"t": new}),
        lambda new: r.predict(r.loess("y ~ t", data=NOISY), {"t": new}),
        lambda new: r.predict(r.npreg("y ~ t", data=NOISY, regtype="ll", bws=9000), newdata={"t": new}),
        lambda new: r.predict(r.nls("y ~ a + b * (t - 1704067200)", NOISY, {"a": 9, "b": 1e-4}), {"t": new}),
        lambda new: r.predict(r.smooth_spline(NOISY["t"], NOISY["y"], df=3), new).y,
        lambda new: r.ksmooth(NOISY["t"], NOISY["y"], bandwidth=9000, x_points=new).y,
    ],
)
def test_every_model_remembers_its_unit(predicted):
    assert np.asarray(predicted([pd.Timestamp("2024-01-02")])) == approx([22], abs=0.02)


def test_a_daily_fit_counts_days():
    fit = r.lm("y ~ t", DAILY)
    assert r.coef(fit).iloc[1] == approx(0.5)
    assert r.predict(fit, {"t": [pd.Timestamp("2025-05-16 12:00")]}).iloc[0] == approx(10.75)
    assert r.coef(r.lm("y ~ t", pl.from_pandas(DAILY))).iloc[1] == approx(0.5)


def test_a_refit_keeps_the_unit():
    assert r.coef(r.update(r.lm("y ~ t", HOURLY), data=HOURLY.iloc[[0, 24]])).iloc[1] == approx(0.5 / 3600)


@pytest.mark.parametrize(
    "day", ["'2025-06-01'", "as.Date('1/6/2025', '%d/%m/%Y')", "june", "min(t) + 17", "may + wait"]
)
def test_dates_compare_with_a_day(day):
    june, may, wait = datetime.date(2025, 6, 1), np.datetime64("2025-05-31T12"), datetime.timedelta(hours=12)  # noqa: F841
    assert r.nobs(r.lm("y ~ t", DAILY, subset=f"t >= {day}")) == 31


def test_text_means_the_time_zone_of_the_column():
    local = HOURLY.assign(t=HOURLY["t"].dt.tz_localize("Asia/Tokyo"))
    assert r.nobs(r.lm("y ~ t", local, subset="t < '2024-01-01 06:00'")) == 6
    assert r.predict(r.lm("y ~ t", local), {"t": [pd.Timestamp("2024-01-01 15:00", tz="UTC")]}).iloc[0] == approx(22)


def test_posixct_counts_seconds():
    d = r.read_csv(text=DAILY.to_csv(index=False), colClasses={"t": "POSIXct"})
    assert r.coef(r.lm("y ~ t", d)).iloc[1] == approx(0.5 / 86400)


def test_dates_print_as_dates():
    assert r.coef(r.lm("y ~ cut(t, 'month')", DAILY)).index[1] == 'cut(t, "month")2025-06-01'
    assert r.levels(r.factor(HOURLY["t"][:2])).tolist() == ["2024-01-01", "2024-01-01 01:00:00"]
    assert repr(r.resid(r.lm("y ~ 1", DAILY.set_index("t")))).split()[0] == "2025-05-15"
    assert r.mean(DAILY["t"][:3]) == pd.Timestamp("2025-05-16")


def test_an_axis_shows_dates_and_takes_them():
    ax = r.plot("y ~ t", data=HOURLY)
    assert "Jan-02" in [label.get_text() for label in ax.get_xticklabels()]
    assert r.abline(v=datetime.date(2024, 1, 2)).lines[-1].get_xdata()[0] == 1704153600


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.lm("y ~ t", DAILY, subset="t > '06/01/2025'"), "unambiguous format"),
        (lambda: r.lm("y ~ I(t * 2)", DAILY), "not defined"),
        (lambda: r.predict(r.lm("y ~ poly(t, 2)", {"t": Y, "y": Y}), DAILY), "holds dates"),
        (lambda: r.prcomp(DAILY), "holds dates"),
    ],
)
def test_what_has_no_meaning_is_refused(call, words):
    with pytest.raises(r.DataError, match=words):
        call()
