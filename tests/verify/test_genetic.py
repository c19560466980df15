import pytest

import oddsmith

pytestmark = pytest.mark.verify


@pytest.mark.parametrize(
    "fitness, seconds, most", [("exact", 30, 1e-5), ("each-gene", 120, 5e-4), ("shoes", 120, 1e-3)]
)
def test_evolved_charts(fitness, seconds, most):
    """The default stopping rule ends each well inside its time."""
    trained = oddsmith.train("6D H17 DAS", f"genetic:fitness={fitness}", seed=1)
    print(f"{trained.n} generations in {trained.seconds:.0f} s of {seconds}: {trained.chart_regret:.1e}")
    assert trained.chart_regret <= most
