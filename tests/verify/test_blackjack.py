import pytest

import oddsmith
from tests.support import DATA

pytestmark = pytest.mark.verify


def test_the_main_job(tmp_path):
    rows = {row.player: row for row in oddsmith.compare("6D H17 DAS LS", seed=1, out=tmp_path / "r.html").rows}
    print({name: f"{row.regret:.2e}" for name, row in rows.items()})
    assert rows["q-learning"].regret < 0.002


def test_the_cut_card_costs_what_hoppe_found():
    chart = DATA / "reference/charts/6d_h17_das_ls.csv"
    for shuffle, published in (("CSM", -0.0052987), ("75%", -0.00556)):
        played = oddsmith.simulate(f"6D H17 DAS LS {shuffle}", chart, n="2e9", seed=1).players[0]
        print(shuffle, played.ev, played.ci95)
        assert played.ev == pytest.approx(published, abs=1.5 * played.ci95)
