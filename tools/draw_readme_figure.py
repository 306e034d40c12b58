"""Draw the README's figure from the simulated fixtures.

usage: python -m tools.draw_readme_figure
"""

import rmodels as rm

rm.png("docs/figures/lecture.png", width=1100, height=500, res=100)
rm.par(mfrow=(1, 2), mar=(6.1, 4.1, 2.6, 1.1))
rm.plot(rm.lm("headcirc ~ gestage", data=rm.data("lbwi")), which=1)
rm.plot(rm.gam("birthrt ~ s(gnp)", data=rm.data("gnp")), residuals=True, pch=1, shade=True)
rm.dev_off()
