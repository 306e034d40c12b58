from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from rmodels.base import as_integer, c
from rmodels.base.documents import inline
from rmodels.cli import main
from rmodels.porting.documents import port_document

LAB = r"""---
title: "Stopping"
date: "`r Sys.Date()`"
output:
  html_document:
    toc: true
---

```{r setup, include=FALSE}
knitr::opts_chunk$set(fig.width = 4)
library(ggplot2)
"hidden"
```

The model is \(y = a + bx\), and `\[` is code.

```{r fit-it}
my.fit <- lm(dist ~ speed, data = cars)
my.fit
nrow(cars)
```

The slope is `r round(coef(my.fit)[2], 2)`, "quoted".

```{r, eval = FALSE}
my.fit <- log(2)
```

```{r}
#| echo: false
#| fig-height: 3
ggplot(cars, aes(speed, dist)) + geom_point()
plot(cars)
```

```{r, error=TRUE}
stop("on purpose")
round(sigma(my.fit))
```

```{r, results='hide'}
1 + 1
```
"""
FIT = """
Call:
lm(formula = dist ~ speed, data = cars)

Coefficients:
(Intercept)        speed  \n    -17.579        3.932  \n
[1] 50
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lab.Rmd").write_text(LAB)


def test_a_notebook_runs_and_shows_what_knitr_shows(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.delenv("MPLBACKEND")
    assert main(["port", "lab.Rmd"]) == 0
    notebook = nbformat.read("lab.ipynb", 4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=300).execute()
    assert [cell.source for cell in notebook.cells if cell.cell_type == "markdown"] == [
        "# Stopping",
        r"The model is $y = a + bx$, and `\[` is code.",
        "```python\nmy_fit = log(2)\n```",
    ]
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", ())]
    assert "".join(each.text for each in outputs if each.get("name") == "stdout") == FIT + "[1] 15\n"
    shown = [each.data for each in outputs if "data" in each]
    assert shown[0]["text/markdown"] == 'The slope is 3.93, "quoted".'
    assert ["image/png" in each for each in shown] == [False, True, True]


def test_quarto_keeps_the_header_the_options_and_inline_code():
    assert main(["port", "lab.Rmd", "-o", "lab.qmd"]) == 0
    text = Path("lab.qmd").read_text()
    assert text.startswith('---\ntitle: "Stopping"\njupyter: python3\n---\n')
    assert "The slope is `{python} inline(round(at(coef(my_fit))[2], 2))`" in text
    assert "```{python}\n#| echo: false\nnew_figures(4, 3)\n" in text
    assert "#| output: false\nprint(1 + 1)" in text


def test_a_script_and_the_document_itself_run_alike(capsys):
    assert main(["port", "lab.Rmd", "-o", "lab.py"]) == 0
    assert "# The slope is `r round" in Path("lab.py").read_text()
    for name in ("lab.py", "lab.Rmd"):
        capsys.readouterr()
        assert main(["run", name]) == 0
        assert capsys.readouterr().out == f'[1] "hidden"\n{FIT}[1] 15\n[1] 2\n'


def test_check_names_the_documents_line(capsys):
    Path("slides.txt").write_text("## [1] 51\n")
    assert main(["check", "lab.Rmd", "slides.txt"]) == 1
    assert "lab.Rmd:20: nrow(cars)" in capsys.readouterr().out


def test_windows_line_ends_indented_chunks_and_conditions(capsys):
    text = "1. Item\n\n   ```{r}\n   go <- FALSE\n   ```\n```{r eval=go}\n1\n```\n```{R, eval=!go}\n2\n```\n"
    Path("a.QMD").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert main(["run", "a.QMD"]) == 0
    assert capsys.readouterr().out == "[1] 2\n"


def test_what_cannot_be_carried_over_is_marked_at_its_line():
    text = "See `r nothing(1)`.\n\n```{python}\nx = 1\n```\n```{r child='b.Rmd'}\n```\n```{r eval=2:3}\n1\n```\n"
    ported = port_document(text)
    assert [(mark.line, mark.stops) for mark in ported.marks] == [(1, False), (3, False), (6, False), (8, True)]
    assert "See `r nothing(1)`." in ported.text


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        ("Hello\n```{r}\n1\n", "a.ipynb", "line 2 is never closed"),
        ("\n\n```{r}\n(1 +)\n```\n", "a.ipynb", "line 4: unexpected"),
        ("```{r a=(}\n```\n", "a.ipynb", "options of the chunk at line 1"),
        ("Hello", "a.html", "not to '.html'"),
        ("Hello", "a.qmd", "overwrite the script itself"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(capsys, text, output, message):
    Path("a.qmd").write_text(text)
    assert main(["port", "a.qmd", "-o", output, "--force"]) == 2
    assert message in capsys.readouterr().err
    assert Path("a.qmd").read_text() == text
    assert not Path("a.ipynb").exists()


def test_inline_numbers_are_knitrs():
    assert inline(c(3.14159265358, 0.0012345678, 9999.123456789, 0)) == "3.1415927, 0.0012346, 9999.1234568, 0"
    assert inline(c(12345.678, -1e-5)) == r"$1.2345678 \times 10^{4}$, $-10^{-5}$"
    assert inline(as_integer(123456)) == "123456"
