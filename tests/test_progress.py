import pytest

from boundedmind import progress


@pytest.mark.parametrize(("is_wanted", "shown"), [(True, [4, 15]), (False, [])])
def test_a_log_gets_a_line_now_and_then_and_a_short_run_none(is_wanted, shown, monkeypatch, capsys):
    seconds = [0, 1, 4, 9, 15]
    monkeypatch.setattr(progress.time, "monotonic", lambda: seconds.pop(0))
    with progress.Progress("Sampling", is_wanted) as bar:
        while seconds:
            bar.show(100 * seconds[0], 2000)
    monkeypatch.undo()
    printed = capsys.readouterr()
    assert printed.err.splitlines() == [
        f"Sampling: {100 * second:,} of 2,000 draws, {second} s" for second in shown
    ]
    assert printed.out == ""
