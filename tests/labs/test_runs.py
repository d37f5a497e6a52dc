"""Each lab, with its model solutions, in a real kernel."""

import pytest
from support.notebooks import MODULES, SOURCE, outputs, run
from support.prose import assert_figures

from linklab.exercises.result import METADATA_KEY, Result

POINTS = ["15", "100"]
# The published SPY study, as the lesson quotes it.
SPY = ["5,403", "-0.054", "0.019", "0.0007", "54.97%", "54.86%"]
GIVEN = {
    "01_logit_probit": [*POINTS, "14", "20", "0.2", "0.5", *SPY],
    "02_generalised_models": POINTS,
}
COMPUTED = {
    "01_logit_probit": {"-0.03": -3 / 100},
    "02_generalised_models": {"-0.03": -3 / 100, "2%": 2 / 100},
}


@pytest.mark.parametrize("module", MODULES)
def test_the_model_solutions_score_100(module):
    lab = run(SOURCE / module / "lab.ipynb")
    results = [
        Result.from_dict(output.metadata[METADATA_KEY])
        for output in outputs(lab)
        if METADATA_KEY in output.get("metadata", {})
    ]
    assert sum(result.earned for result in results) == 100
    last = [cell for cell in lab.cells if cell.cell_type == "code"][-1]
    assert "100 of 100" in last.outputs[0].data["text/plain"]


@pytest.mark.parametrize("module", MODULES)
def test_the_figures_in_the_prose(module):
    lab = run(SOURCE / module / "lab.ipynb")
    assert_figures(lab, computed=COMPUTED[module], given=GIVEN[module])
