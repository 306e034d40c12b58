"""Random cases, one module an area. Each module has `draw(rng) -> list[Step]`, which makes one case."""
