from boundedmind.tools.references import references


def test_references_are_sorted_and_written_as_apa_does():
    assert references(["rubin1981", "khemlani2012", "dasgupta2017"]) == [
        "Dasgupta, I., Schulz, E., & Gershman, S. J. (2017). Where do hypotheses come from? "
        "Cognitive Psychology, 96, 1–25. https://doi.org/10.1016/j.cogpsych.2017.05.001",
        "Khemlani, S., & Johnson-Laird, P. N. (2012). Theories of the syllogism: A meta-analysis. "
        "Psychological Bulletin, 138, 427–457. https://doi.org/10.1037/a0026841",
        "Rubin, D. B. (1981). The Bayesian bootstrap. The Annals of Statistics, 9, 130–134. "
        "https://doi.org/10.1214/aos/1176345338",
    ]


def test_a_work_without_a_doi_ends_in_its_url_or_its_pages():
    assert references(["elflein2018"])[0].endswith(". https://escholarship.org/uc/item/0h56z53d")
    assert references(["riesterer2019"])[0].endswith("Cognitive Modeling.")
