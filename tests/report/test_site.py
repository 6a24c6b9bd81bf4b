import shutil

import browser
import pytest
from projects import ROOT

pytestmark = browser.needs_browser
TEXT_ON_SCREEN = """
const shown = [...page.querySelectorAll("h1, h2, p, li, pre")];
return shown.filter((part) => part.getBoundingClientRect().top >= 0)
  .filter((part) => part.getBoundingClientRect().bottom <= view.innerHeight).map((part) => part.innerText).join("|");
"""


@pytest.fixture
def site(made):
    return made / "results/site"


def test_a_lone_copy_reads_on_a_phone(site, tmp_path):
    assert list(browser.faults(site, tmp_path)) == []


def test_the_browser_sees_each_kind_of_fault(site, tmp_path):
    (tmp_path / "spoilt").mkdir()
    shutil.copy(site / "index.html", tmp_path)
    (tmp_path / "spoilt/page.html").write_text(
        '<a href="../../index.html">out</a> <a href="#nowhere">in</a> <img src="page.html"> $\\alpha$ 1.5e-07 '
        '<span class="verdict number" style="margin-left: 400px">refuted</span>'
    )
    found = "\n".join(browser.faults(tmp_path / "spoilt", tmp_path))
    for fault in (
        "pixels wide",
        "cuts off",
        "cannot show",
        "raw $",
        "raw 1.5e",
        "not in the site",
        "no such",
        "break",
    ):
        assert fault in found


def test_the_first_screens_say_what_matters(site, tmp_path):
    pages = [site / "index.html", site / "claims/rate-printed.html", site / "claims/rate.html"]
    pages.append(f"{(site / 'notebooks/toy.html').as_uri()}#rate-printed")
    front, refuted, correction, story = browser.evaluate(TEXT_ON_SCREEN, pages, tmp_path, 1280, 720)
    for words in (
        "Dekel",
        "Krichene",
        "Read the report",
        "The title of thm-3.3",
        "The title of rate-printed",
    ):
        assert words in front
    assert "third_paper" not in front
    for words in (
        "The false",
        "Four rounds",
        "rounds = 4",
        "alpha = 0.25",
        "The mended",
        "rate-printed --replay",
    ):
        assert words in refuted
    assert "It corrects The title of rate-printed" in correction
    assert story.startswith("The bound|") and "The page of rate-printed" in story


def test_a_claim_leads_to_its_section_of_a_notebook_that_shows_what_was_played(site):
    assert 'href="../notebooks/toy.html#rate-printed"' in (site / "claims/rate-printed.html").read_text(
        "utf-8"
    )
    story = (site / "notebooks/toy.html").read_text("utf-8")
    assert "round 1: plays &lt;0&gt;" in story and "data:image/png" in story


def test_the_ledger_can_be_filtered_in_the_dark(site, tmp_path):
    script = """
    const form = page.getElementById("filter");
    const choose = (values) => {
      form.reset();
      for (const name in values) form.elements[name].value = values[name];
      form.dispatchEvent(new Event("input"));
      return [...page.querySelectorAll(".ledger code")].filter((id) => id.offsetParent).map((id) => id.textContent);
    };
    const chosen = [{ verdict: "refuted" }, { words: "hedge THEOREM 2", origin: "correction" }, { basis: "proof" }];
    return [chosen.map(choose), view.getComputedStyle(page.body).backgroundColor.match(/\\d+/g).map(Number)];
    """
    ((shown, background),) = browser.evaluate(script, [site / "index.html"], tmp_path, dark=True)
    assert shown == [["rate-printed", "third_paper"], ["rate"], ["beyond"]]
    assert max(background) < 64


@pytest.mark.slow
def test_the_default_runs_site_reads_on_a_phone(tmp_path):
    assert list(browser.faults(ROOT / "results/site", tmp_path)) == []
