from boundedmind.tools.references import references


def test_references_are_sorted_and_written_as_apa_does():
    assert references(["rubin1981", "khemlani2012", "dasgupta2017"]) == [
        "Dasgupta, I., Schulz, E., & Gershman, S. J. (2017). Where do hypotheses come from? "
        "Cognitive Psychology, 96, 1–25.",
        "Khemlani, S., & Johnson-Laird, P. N. (2012). Theories of the syllogism: A meta-analysis. "
        "Psychological Bulletin, 138, 427–457.",
        "Rubin, D. B. (1981). The Bayesian bootstrap. The Annals of Statistics, 9, 130–134.",
    ]
