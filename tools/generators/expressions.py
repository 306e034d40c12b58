"""Random expressions over R's values and base functions, from a small grammar.

A rule is R text in which `<kind>` stands for an expression of that kind. Where Python spells it in another way than
with underscores for dots, that follows after `=>`, with the same kinds in the same order.
"""

import re

from tools.transcripts import Step

_GRAMMAR = {
    "num": """
        <int> ; <int> ; c(<num>, <num>) ; c(a=<number>, b=<num>) ; c(<lgl>, <number>)
        (<num> + <num>) ; (<num> - <number>) ; (<num> * <num>) ; (<num> / <num>) ; (<lgl> * <number>) ; (-<num>)
        (<num> ^ 2) => (<num> ** 2) ; (<num> %% <count>) => (<num> % <count>)
        (<num> %/% <count>) => (<num> // <count>)
        seq(<small>, <small>) ; seq(0, <count>, by=<step>) ; seq(<number>, <number>, length.out=<count>)
        seq(<small>, by=<step>, length=<count>) ; numeric(<count>) ; round(<num>) ; round(<num>, <digits>)
        signif(<num>, <count>) ; abs(<num>) ; sqrt(<num>) ; log(<num>) ; log(<num>, <count>) ; log10(<num>)
        exp(sign(<num>)) ; floor(<num>) ; ceiling(<num>) ; trunc(<num>) ; choose(<ints>, <count>) ; factorial(<ints>)
        sum(<num>, na.rm=<flag>) ; sum(<num>, <lgl>) ; prod(<num>) ; max(<num>, na.rm=<flag>) ; min(<num>, <num>)
        range(<num>, na.rm=<flag>) ; mean(<num>, na.rm=<flag>) ; mean(<lgl>) ; mean(<num>, trim=0.2)
        median(<num>, na.rm=<flag>) ; sd(<num>, na.rm=<flag>) ; var(<doubles>) ; IQR(<num>, na.rm=TRUE) ; mad(<num>)
        quantile(<num>, na.rm=TRUE) ; quantile(<num>, c(0.1, 0.975), TRUE, type=<count>)
        cumsum(<num>) ; cumprod(<num>) ; cummax(<num>) ; cummin(<num>) ; diff(<num>) ; diff(<num>, lag=2)
        pmin(<num>, <num>) ; pmax(<num>, <number>, na.rm=<flag>) ; rank(<vector>) ; ifelse(<lgl>, <num>, <num>)
        as.numeric(<fac>) ; as.numeric(as.character(<num>)) ; jitter(<doubles>) ; runif(<count>)
        rnorm(<count>, <small>)
        pnorm(<num>) ; dbinom(<ints>, 9, 0.3) ; qt(c(a=0.1, b=0.975), <count>) ; rowSums(<mat>) ; colMeans(<mat>)
        as.vector(<mat>) ; apply(<mat>, <side>, max) ; <mat>[1, ] => at(<mat>)[1, :] ; <mat>[, 2] => at(<mat>)[:, 2]
        <mat>[<index>] => at(<mat>)[<index>] ; <frame>$x => <frame>["x"] ; sapply(<list>, length)
    """,
    "int": """
        which(<lgl>) ; which.max(<num>) ; which.min(<num>) ; order(<vector>) ; order(<vector>, decreasing=TRUE)
        length(<vector>) ; seq_along(<vector>) ; seq_len(<count>) ; match(<vector>, <vector>) ; nchar(<chr>)
        sum(<lgl>, na.rm=<flag>) ; cumsum(<lgl>) ; as.integer(<num>) ; (<int> + <int>) ; (<int> * <lgl>) ; dim(<mat>)
        nlevels(<fac>) ; tabulate(<ints>) ; findInterval(<num>, c(-1, 0, 2.5)) ; grep(<pattern>, <chr>)
        rank(<vector>, ties.method="min") ; nrow(<frame>) ; sample(<count>) ; max(<int>) ; diff(<int>)
    """,
    "lgl": """
        (<num> > <number>) ; (<num> <= <num>) ; (<vector> == <vector>) ; (<chr> < <word>) ; (<fac> != <word>)
        (<lgl> & <lgl>) ; (<lgl> | <lgl>) ; (!<lgl>) => (~<lgl>) ; xor(<lgl>, <lgl>) ; is.na(<vector>)
        is.finite(<num>) ; is.nan(<num>) ; (<vector> %in% <vector>) => is_in(<vector>, <vector>) ; duplicated(<vector>)
        any(<lgl>, na.rm=<flag>) ; all(<lgl>, <lgl>) ; grepl(<pattern>, <chr>) ; as.logical(<num>) ; nzchar(<chr>)
        complete.cases(<frame>) ; c(setequal(<vector>, <vector>)) ; c(identical(<vector>, <vector>))
        c(isTRUE(all.equal(<num>, <num>))) ; startsWith(<chr>, "a") ; c(is.numeric(<vector>))
    """,
    "chr": """
        c(<chr>, <vector>) ; paste(<vector>, <vector>) ; paste0(<word>, <vector>) ; toString(<vector>)
        paste(<vector>, <word>, sep="_", collapse="+") ; as.character(<vector>) ; toupper(<chr>) ; tolower(<chr>)
        trimws(<chr>) ; substr(<chr>, <count>, <count>) ; substring(<word>, <ints>) ; levels(<fac>)
        sub(<pattern>, <replacement>, <chr>) ; gsub(<pattern>, <replacement>, <chr>)
        grep(<pattern>, <chr>, value=TRUE)
        format(<vector>) ; format(<num>, nsmall=2) ; format(<num>, digits=<count>) ; format(<vector>, width=8)
        format(<num> * 1000, big.mark=",") ; format(<num>, scientific=<flag>) ; format(<chr>, justify="right")
        formatC(<num>, digits=<count>, format=<letter>) ; formatC(<num>, width=6, flag="0") ; formatC(<chr>, width=5)
        prettyNum(<num> * 1000, big.mark=",") ; sprintf(<template>, <num>) ; sprintf("%3d:%-4s|", <int>, <word>)
        sprintf("%s", <vector>) ; ifelse(<lgl>, <chr>, <word>)
        class(<any>) => class_(<any>) ; typeof(<vector>) ; max(<chr>)
        basename(file.path(<word>, <chr>)) ; unlist(strsplit(<words>, <pattern>))
        letters[<ints>] => at(letters)[<ints>]
        names(<frame>) ; rownames(<frame>) ; format(<date>, "%d %b %Y") ; weekdays(<date>) ; strrep(<chr>, 2)
    """,
    "fac": """
        factor(<vector>) ; as.factor(<vector>) ; factor(<chr>, levels=c("b", "a", "cc")) ; ordered(<vector>)
        factor(<ints>, levels=c(1, 2, 3), labels=c("lo", "mid", "hi")) ; droplevels(<fac>) ; gl(<count>, <count>)
        gl(2, 1, <count>, labels=c("a", "b")) ; cut(<num>, c(-10, 0, 2.5, 100), right=<flag>) ; cut(<doubles>, 3)
        relevel(factor(c("b", <chr>)), "b") ; interaction(<factors>, <word>) ; c(<fac>, <fac>)
        <frame>$g => <frame>["g"]
    """,
    "date": "(<date> + <count>) ; seq(as.Date(<day>), by=<period>, length.out=<count>) ; rev(<date>) ; max(<date>)",
    "mat": """
        t(<mat>) ; (<mat> * <number>) ; (<mat> > <number>) ; (<mat> - c(1, 2)) ; round(<mat>, <digits>) ; sqrt(<mat>)
        cbind(a=<ints>, b=<number>) ; rbind(<mat>, <number>) ; crossprod(<mat>) ; outer(c(1, 2), c(<num>, 1, 2))
        ifelse(<mat> > 1, 1, 0) ; pmax(<mat>, 0) ; <mat>[c(2, 1), ] => at(<mat>)[c(2, 1), :] ; combn(4, 2)
    """,
    "frame": """
        head(<frame>, <count>) ; unique(<frame>) ; na.omit(<frame>) ; droplevels(<frame>)
        <frame>[<ints>, ] => at(<frame>)[<ints>, :] ; <frame>[-1, ] => at(<frame>)[-1, :]
    """,
    "list": """
        list(a=<vector>, b=<any>) ; list(<vector>, <vector>) ; as.list(<num>) ; rev(<list>)
        c(<list>, z=<number>)
    """,
    "shown": """
        rank(<vector>, na.last="keep", ties.method="last") ; order(<vector>, na.last=<flag>) ; is.unsorted(<vector>)
        order(<doubles>, -<doubles>, na.last=NA) ; rep(<doubles>, times=c(2, 0, 1, 3)) ; rep_len(<vector>, <count>)
        seq(to=<small>, length.out=<count>) ; seq(<small>, <small>, by=-<step>) ; seq(along.with=<vector>)
        anyDuplicated(<vector>) ; duplicated(<mat>) ; unique(<mat>) ; duplicated(<frame>) ; addNA(<fac>)
        factor(<vector>, exclude=NULL) => factor(<vector>, exclude=None) ; factor(<vector>, labels="L")
        levels(reorder(factor(c("a", "b", "a", "c")), <doubles>)) ; cut(<num>, c(0, 1, 5), labels=FALSE)
        cut(<doubles>, quantile(<doubles>), include.lowest=TRUE) ; combn(<words>, 2) ; combn(<doubles>, 2, sum)
        format(<frame>) ; format(<list>) ; format(<num>, nsmall=2, digits=3, trim=TRUE)
        format.pval(abs(<doubles>) / 1000)
        formatC(<num>, format="fg", digits=3, big.mark=",") ; formatC(<int>, width=-4) ; formatC(<num>, format="d")
        sprintf("%5s and %s", <vector>, <word>) ; sprintf("%d", <num>) ; cat(<num>, fill=30) ; paste(<list>)
        all.equal(<vector>, <vector>) ; range(<chr>) ; range(<frame>$x, finite=TRUE) => range(<frame>["x"], finite=True)
        pmax(<chr>, <word>) ; median(<vector>) ; mean(<vector>) ; sum(<vector>) ; cumsum(<vector>) ; summary(<vector>)
        round(<num>, <ints>) ; round(<frame>[1], 1) => round(at(<frame>)[1], 1) ; zapsmall(<num>) ; gamma(<num>)
        chartr("a-c", "X-Z", <chr>) ; nchar(<vector>) ; c(<any>, <any>) ; c(k=<any>, recursive=TRUE) ; rev(<any>)
        fivenum(<num>) ; weighted.mean(<doubles>, c(1, 0, 2, 0.5))
        mean(<date>) ; range(<date>) ; sort(<date>) ; paste(<date>) ; months(<date>) ; sort(<mat>) ; max(<any>)
        difftime(<date>, as.Date(<day>), units="weeks") ; rev(table(<factors>)) ; which.max(table(<factors>))
        cumsum(table(<factors>)) ; sample(<vector>, 5, replace=TRUE) ; sample(3, 4, TRUE, c(0.2, 0.5, 0.3))
        dnorm(<mat>) ; qnorm(<num>) ; pt(<num>, <ints>) ; rbinom(<count>, <ints>, 0.5) ; scale(<num>) ; var(<num>)
        table(<vector>) ; table(<vector>, useNA="ifany") ; sort(table(<factors>), decreasing=TRUE) ; summary(<num>)
        summary(<fac>) ; summary(<frame>) ; str(<any>) => str_(<any>)
        noquote(<chr>) ; scale(<mat>)
        c(names(<vector>))
        round(prop.table(table(<factors>)), 2) ; cat(<vector>, <vector>, "\\n") ; writeLines(<chr>) ; rle(<ints>)
        cat(<vector>, "|\\n", sep=<word>) ; strsplit(<chr>, <pattern>) ; unlist(<list>) ; diff(<date>) ; format(<mat>)
        which(<mat> > 1, arr.ind=TRUE) ; union(<vector>, <vector>) ; intersect(<vector>, <vector>) ; diff(<mat>)
        setdiff(<vector>, <vector>) ; all.equal(<doubles>, <doubles>) ; <list>[[1]] => at(<list>)[[1]]
        is.na(<frame>)
        <mat>[-1, , drop=FALSE] => at(<mat>, drop=False)[-1, :] ; split(<num>, c("u", "v")) ; order(<ints>, <small>)
    """,
}
_OF_ANY_VECTOR = """
    rev(<same>) ; sort(<same>) ; sort(<same>, decreasing=TRUE, na.last=<flag>) ; unique(<same>) ; rep(<same>, <count>)
    rep(<same>, each=2, length.out=<count>) ; head(<same>, <count>) ; tail(<same>, -1) ; append(<same>, <same>, 1)
    <same>[<index>] => at(<same>)[<index>] ; <same>[<index>] => at(<same>)[<index>] ; unname(<same>) ; sample(<same>)
"""
_VECTORS = ("num", "num", "int", "lgl", "chr", "fac")
_ASSIGNMENTS = """
    <vector> :: x[<index>] <- <vector> => at(x)[<index>] = <vector>
    <num> :: x[<index>] <- <number> => at(x)[<index>] = <number>
    <fac> :: x[<count>] <- <word> => at(x)[<count>] = <word> ; <num> :: x[is.na(x)] <- 0 => at(x)[is_na(x)] = 0
    <vector> :: names(x) <- <word> => at(x).names = <word>
    <factors> :: levels(x)[1] <- <word> => at(x).levels[1] = <word>
    <mat> :: x[1, ] <- <number> => at(x)[1, :] = <number> ; <mat> :: x[x > 1] <- <number> => at(x)[x > 1] = <number>
    <frame> :: x$z <- <num> => x["z"] = <num> ; <frame> :: x[<count>, "x"] <- <number> => at(x)[<count>, "x"] = <number>
    <frame> :: x$x[<lgl>] <- NA => at(x["x"])[<lgl>] = NA
    <list> :: x[[<count>]] <- <vector> => at(x)[[<count>]] = <vector>
    <list> :: x$a <- NULL => x["a"] = None ; <vector> :: x <- replace(x, <count>, NA) => x = replace(x, <count>, NA)
"""
_CHOICES = {
    "count": "1 2 2 3 3 4 5", "small": "0 1 2 5 -2 1.5 10", "step": "0.1 0.25 0.5 2 3", "digits": "0 1 2 3 -1",
    "flag": "TRUE FALSE", "side": "1 2", "letter": '"f" "e" "g"', "period": '"day" "week" "month" "year"',
    "word": '"a" "b" "cc" "B" "a_1" "x.y" "10" "2"', "replacement": r'"" "-" "<\\1>" "zz"',
    "pattern": r'"a" "^a" "c+" "[0-9]" "\\." "b|c" "[[:upper:]]" "(.)$" "_"',
    "template": '"%.2f" "%8.3f" "%e" "%g" "%+.1f%%" "%-7.1f|" "%07.2f" "%10s"',
    "day": '"2020-01-31" "1999-12-25" "2024-02-29"',
}  # fmt: skip


def _rules(text):
    return [rule.strip() for rule in re.split(r" ; |\n", text) if rule.strip()]


def _as_python(text):
    text = re.sub(
        r'"[^"]*"|[A-Za-z][\w.]*', lambda word: word[0] if word[0][0] == '"' else word[0].replace(".", "_"), text
    )
    return re.sub(r"\b(TRUE|FALSE)\b", lambda word: word[0].title(), text)


def _number(rng):
    usual = rng.choice((rng.randint(-3, 9), round(rng.gauss(2, 3), rng.randint(1, 3)), round(rng.gauss(2, 3), 6)))
    return rng.choice(("NA", "0", "1e5", "0.00001", "123456.7", "Inf", "NaN")) if rng.random() < 0.12 else str(usual)


def _cells(rng, draw, count, missing=0.08, named=0.2):
    cells = [draw() if not at or rng.random() > missing else "NA" for at in range(count)]
    if rng.random() < named:
        cells = [f"{name}={cell}" for name, cell in zip("abcdefghijkl", cells)]
    return f"c({', '.join(cells)})"


def _literal(rng, kind):
    """A rule that needs nothing deeper."""
    count = rng.choice((1, 2, 2, 3, 4, 4, 6, 12))
    match kind:
        case "num":
            return _cells(rng, lambda: "<number>", count)
        case "doubles":
            return _cells(rng, lambda: str(round(rng.gauss(2, 3), 2)), 4, missing=0, named=0)
        case "int" | "ints":
            return rng.choice(
                (
                    f"as.integer({_cells(rng, lambda: '<count>', count, 0.08 * (kind == 'int'))})",
                    "(1:<count>) => colon(1, <count>)",
                )
            )
        case "lgl":
            return _cells(rng, lambda: "<flag>", count)
        case "chr" | "words":
            return _cells(rng, lambda: "<word>", count)
        case "fac" | "factors":
            return "factor(<words>)"
        case "date":
            return "as.Date(c(<day>, <day>))"
        case "mat":
            names = rng.choice(("", ', dimnames=list(c("r1", "r2"), c("u", "v", "w"))', ", byrow=TRUE"))
            return f"matrix({_cells(rng, lambda: '<number>', 6, 0.03, 0)}, nrow=2{names})"
        case "frame":
            x, g, s = (_cells(rng, lambda cell=cell: cell, 4, named=0) for cell in ("<number>", "<word>", "<word>"))
            return f"data.frame(x={x}, g=factor({g}), s={s})"
    return "list(a=<num>, b=<word>)"


def _rule(rng, kind, depth):
    if kind in _CHOICES:
        return rng.choice(_CHOICES[kind].split())
    match kind:
        case "number":
            return _number(rng)
        case "vector":
            return f"<{rng.choice(_VECTORS)}>"
        case "any":
            return f"<{rng.choice(('vector',) * 8 + ('mat', 'mat', 'frame', 'list', 'date'))}>"
        case "index":
            return rng.choice(
                ("<ints>", "-<ints>", "<count>", "-<count>", "<lgl>", "c(TRUE, FALSE)", '"a"', 'c("b", "z")', "0")
            )
    if kind not in _GRAMMAR or (depth <= 0 and kind != "shown"):
        return _literal(rng, kind)
    if kind in _VECTORS and rng.random() < 0.25:
        return rng.choice(_rules(_OF_ANY_VECTOR)).replace("<same>", f"<{kind}>")
    return rng.choice(_rules(_GRAMMAR[kind]))


def _expand(rng, rule, depth):
    """R's and Python's text for a rule, with an expression drawn for each kind in it."""
    r, _, python = rule.partition(" => ")
    parts = []
    for kind in re.findall(r"<([a-z]+)>", r):
        is_alias = kind in ("vector", "any")
        parts.append(_expand(rng, _rule(rng, kind, depth), depth if is_alias else depth - rng.choice((1, 1, 2))))
    return [
        re.sub(r"<[a-z]+>", lambda _, texts=iter([part[side] for part in parts]): next(texts), text)  # noqa: B008
        for side, text in enumerate((r, _as_python(python or r)))
    ]


def draw(rng):
    steps = [Step("library(base)", "from rmodels.base import *"), Step("set.seed(1)", "set_seed(1)")]
    if rng.random() < 0.15:
        start, assignment = rng.choice(_rules(_ASSIGNMENTS)).split(" :: ")
        r, python = _expand(rng, start, 1)
        return [*steps, Step(f"x <- {r}", f"x = copy({python})"), Step(*_expand(rng, assignment, 0)), Step("x", "x")]
    return [*steps, Step(*_expand(rng, "<shown>" if rng.random() < 0.18 else "<any>", rng.choice((1, 2, 2, 3))))]
