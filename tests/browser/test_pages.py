from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_charts_and_equations_are_drawn(visit, name):
    source = (ROOT / name).with_suffix(".md").read_text()
    with visit(name) as page:
        charts = page.locator(".chart").all()
        assert len(charts) == source.count("**What to see.**")
        for chart in charts:
            assert chart.get_attribute("aria-label")
            assert chart.locator("svg .role-mark > *").count() > 0
            assert "NaN" not in chart.locator("svg").inner_html()
        assert page.locator("div.math").count() == source.count("$$") / 2
        assert page.locator(".math").count() == page.locator(".math > mjx-container").count()
        assert page.locator("mjx-merror").count() == 0
        assert "{eval}" not in page.locator("article").inner_text()
