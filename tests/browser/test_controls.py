import runpy
from pathlib import Path

import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.syllogisms.fitting.estimators import rmse

ROOT = Path(__file__).parents[2]
VIEWS = [(375, "dark"), (1280, "light")]


@pytest.mark.parametrize(("width", "scheme"), VIEWS)
def test_every_control_changes_its_chart(visit, width, scheme):
    with visit("book/explore.html", width, scheme) as page:
        controls = page.locator(".chart :is(input, select)").all()
        assert len(controls) == 6 + 1 + 1 + 2 + 2
        for control in controls:
            svg = control.locator("xpath=ancestor::div[@class='chart']").locator("svg")
            before = svg.inner_html()
            is_at_its_end = control.input_value() == control.get_attribute("max")
            control.press("Home" if is_at_its_end else "End")
            changed = "([svg, before]) => svg.innerHTML != before"
            page.wait_for_function(changed, arg=[svg.element_handle(), before])


def test_the_sliders_give_the_librarys_error(visit):
    p = {"p_A": 0.4, "p_I": 0.3, "p_E": 0.2, "p_O": 0.1, "p_ent": 0.15, "p_err": 0.02}
    expected = rmse(bm.PHM().table(9)(p), bm.load("rg16").proportions(9))
    with visit("book/explore.html") as page:
        for name, value in p.items():
            page.locator(f"input[name={name}]").fill(str(value))
        page.get_by_text(f"Error (RMSE): {expected:.4f}").wait_for()
        page.locator("input[name=p_A]").fill("1")
        page.get_by_text("Not valid").wait_for()


def test_the_stepper_opens_on_whole_chains_with_many_behind_the_one(visit):
    with visit("book/explore.html") as page:
        step = page.locator("input[name=step]")
        assert step.input_value() == step.get_attribute("max")
        chart = step.locator("xpath=ancestor::div[@class='chart']")
        assert chart.locator(".mark-line path").count() > 20


def test_search_finds_a_chapter(visit):
    with visit("search.html?q=superadditivity") as page:
        page.locator("ul.search a", has_text="Unpacking").first.wait_for()


def test_the_ledger_is_published_as_csv():
    listed = bm.datasets.toml("claims")["claim"]
    published = pd.read_csv(ROOT / "_build/html/claims.csv")
    assert published[["id", "verdict"]].values.tolist() == [[c["id"], c["verdict"]] for c in listed]


def test_binder_is_offered_only_with_an_address():
    address = runpy.run_path(ROOT / "book/_ext/citing.py")["launch_address"]
    options = {"repository_url": "https://github.com/OWNER/NAME", "repository_branch": "main"}
    assert address(options, "a/b").endswith("/gh/OWNER/NAME/main?urlpath=lab%2Ftree%2Fa%2Fb.ipynb")
    assert address(options | {"repository_url": ""}, "a/b") is None
