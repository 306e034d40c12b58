"""Models of counts and of categories: the negative binomial, proportional odds and the multinomial logit."""

__all__: list[str] = []
