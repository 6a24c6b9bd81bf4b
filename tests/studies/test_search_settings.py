import pytest

from hintsight.errors import InputError
from hintsight.pipeline.config import validate

STUDIES = ["thm_3_3", "virtual_loss", "thm_4_2", "lemma_4_1"]


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize(
    "name", ["l1", "linf", "simplex", "ellipsoid:", "ellipsoid:1,0", "ellipsoid:no.csv", 2]
)
def test_a_set_that_is_not_curved_is_refused(study, name):
    with pytest.raises(InputError, match=f"{study}.set.*needs a curved set"):
        validate({study: {"set": name}})


@pytest.mark.parametrize("study", STUDIES[:2])
def test_algorithm_one_s_studies_refuse_a_ball_that_is_not_strongly_convex(study):
    with pytest.raises(InputError, match="p ≤ 2"):
        validate({study: {"set": "l3"}})


def test_an_ellipsoid_of_another_dimension_is_refused():
    with pytest.raises(InputError, match="number of semi-axes"):
        validate({"thm_4_2": {"set": "ellipsoid:1,2", "dimension": 3}})


def test_a_search_depends_on_the_file_of_its_ellipsoid(tmp_path):
    (matrix := tmp_path / "matrix.csv").write_text("1,0\n0,2\n")
    jobs = validate({"thm_4_2": {"set": f"ellipsoid:{matrix}"}}).studies["thm_4_2"].jobs()
    assert {job.experiment: job.sources for job in jobs if job.sources} == {"searched": (str(matrix),)}
