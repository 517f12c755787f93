import pytest

from boundedmind.inference import progress


@pytest.mark.parametrize(
    ("is_wanted", "quiet", "is_shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_only_a_long_run_that_is_watched_shows_a_bar(
    is_wanted, quiet, is_shown, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    monkeypatch.setattr(progress, "SECONDS_IN_A_LOG", 0)
    with progress.progress_bar(is_wanted) as show:
        show(400, 2000)
    printed = capsys.readouterr()
    assert ("400/2000" in printed.err) == is_shown
    assert printed.out == ""
