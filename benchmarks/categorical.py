"""Jobs for the models of counts and categories."""

from benchmarks.jobs import TERMS, Job

COUNTS = f"round(exp(y / 4)) ~ {TERMS}"

JOBS = [
    Job("glm_nb", f"summary(MASS::glm.nb({COUNTS}, data=d))", f'summary(glm_nb("{COUNTS}", data=d))'),
    Job("polr", f"summary(MASS::polr(cut(y, 5) ~ {TERMS}, d, Hess=TRUE))", f'summary(polr("cut(y, 5) ~ {TERMS}", d))'),
    Job(
        "multinom",
        f"summary(nnet::multinom(g ~ {TERMS}, d, trace=FALSE))",
        f'summary(multinom("g ~ {TERMS}", d, trace=False))',
    ),
]
