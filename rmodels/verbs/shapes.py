"""What each verb needs of its first argument. From these an editor learns the arguments and the result."""

from typing import ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
T_co = TypeVar("T_co", covariant=True)


class HasSummary(Protocol[P, T_co]):
    def summary(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasCoef(Protocol[P, T_co]):
    def get_coef(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasVcov(Protocol[P, T_co]):
    def vcov(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasConfint(Protocol[P, T_co]):
    def confint(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasFitted(Protocol[P, T_co]):
    def get_fitted(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasResiduals(Protocol[P, T_co]):
    def get_residuals(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasWeights(Protocol[P, T_co]):
    def get_weights(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasPredict(Protocol[P, T_co]):
    def predict(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasAnova(Protocol[P, T_co]):
    def get_anova(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasUpdate(Protocol[P, T_co]):
    def update(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasLogLik(Protocol[P, T_co]):
    def logLik(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasExtractAIC(Protocol[P, T_co]):
    def extractAIC(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasModelFrame(Protocol[P, T_co]):
    def model_frame(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasModelMatrix(Protocol[P, T_co]):
    def model_matrix(self, *args: P.args, **options: P.kwargs) -> T_co: ...


class HasSimulate(Protocol[P, T_co]):
    def simulate(self, *args: P.args, **options: P.kwargs) -> T_co: ...
