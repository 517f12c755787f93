"""Syllogisms and answers from text: as codes, as sentences, or in CCOBRA's form."""

import re
from functools import lru_cache
from typing import NamedTuple

from boundedmind.errors import InputError
from boundedmind.syllogisms.task import NVC, renumber
from boundedmind.tools.readers.sheets import folded

WORDS = {"all": "A", "every": "A", "some": "I", "no": "E", "none": "E", "some not": "O"}
NOTHING = {"nvc", "n", "no valid conclusion", "nothing follows", "no conclusion"}
CODE = re.compile(r"([amfieo]{2})[ _-]?([1-4])")
ANSWER_CODES = {q + terms for q in "aieo" for terms in ("", "ac", "ca")}
SEVERAL = re.compile(r"(([aieo](ac|ca)?|nvc)\b[ ,;/+&]*){2,}")
BETWEEN_PREMISES = re.compile(r"/|\. (?=\S)")
SENTENCE = re.compile(r"(some not|\S+) (?:of the )?(.+?) (?:are|is)( not|n['’]t)? (.+)")
GENERALISED = (
    "Most and Few are not supported in single trials. Give a pooled table of endorsement rates."
)
SELECT_ALL = "select-all answers are not supported. Give one answer for each trial."


class Statement(NamedTuple):
    quantifier: str
    subject: str
    predicate: str


def is_code(text: str) -> bool:
    """Whether text is a code such as AI1, in any case."""
    return bool(CODE.fullmatch(folded(text)))


def read_code(text: str, figures: str) -> str:
    """A code in this library's numbering."""
    if not (match := CODE.fullmatch(folded(text))):
        raise InputError(
            f'"{text}" is not a syllogism. Write a code such as AI1, or both premises, such as '
            '"All a are b / Some b are c".'
        )
    return str(renumber(match[1].upper() + match[2], figures))


@lru_cache(maxsize=2**16)
def read_statement(text: str) -> Statement:
    """A sentence such as "Some a are not b", or CCOBRA's "Some not;a;b"."""
    plain = folded(text).strip(" .!")
    if len(parts := [part.strip() for part in plain.split(";")]) == 3 and all(parts):
        word, subject, predicate, negated = parts[0], parts[1], parts[2], False
    elif match := SENTENCE.fullmatch(plain):
        word, subject, predicate, negated = match[1], match[2], match[4], bool(match[3])
    else:
        raise InputError(f'"{text}" is not a statement. Write one such as "Some a are not b".')
    if word in ("most", "few", "most not", "few not"):
        raise InputError(f'"{text}": {GENERALISED}')
    if word not in WORDS:
        written = text.strip()[: len(word)]
        raise InputError(f'"{written}" is not a quantifier. Use All, Some, No or Some not.')
    if negated and WORDS[word] != "I":
        raise InputError(f'"{text}" is ambiguous. Only Some can take "not"; use No or Some not.')
    return Statement("O" if negated else WORDS[word], subject, predicate)


@lru_cache(maxsize=2**16)
def read_task(texts: tuple[str, ...], figures: str) -> tuple[str, str, str]:
    """The code and both end terms of a task, given in one cell or as two premises."""
    premises = texts if len(texts) == 2 else BETWEEN_PREMISES.split(texts[0])
    if len(premises) == 1:
        code = read_code(texts[0], figures)
        if "M" in code or "F" in code:
            raise InputError(f'"{texts[0]}": {GENERALISED}')
        return code, "a", "c"
    if len(premises) > 2:
        raise InputError(f'"{texts[0]}" has {len(premises)} premises. A syllogism has two.')
    (q_0, w, x), (q_1, y, z) = map(read_statement, premises)
    links = [x == y, w == z, x == z, w == y]  # where the middle term stands in each figure
    if sum(links) != 1 or w == x or y == z:
        problem = "do not have three different terms" if any(links) else "share no term"
        raise InputError(
            f'the premises {problem}: "{premises[0]}" and "{premises[1]}". They need one middle '
            "term, spelled alike in both."
        )
    i = links.index(True)
    return f"{q_0}{q_1}{i + 1}", (w, x, w, x)[i], (z, y, y, z)[i]


def read_answer(text: str, a: str = "a", c: str = "c") -> str:
    """An answer's code: one of nine, or a bare quantifier."""
    plain = folded(text).strip(" .!")
    if plain in NOTHING:
        return NVC
    if plain in ANSWER_CODES:
        return plain.capitalize()
    if "|" in plain or SEVERAL.fullmatch(plain):
        raise InputError(f'"{text}" holds several answers: {SELECT_ALL}')
    if " " not in plain and ";" not in plain:
        raise InputError(
            f'"{text}" is not an answer. Use Aac, Iac, Eac, Oac, Aca, Ica, Eca, Oca or NVC, or a '
            "sentence; leave the cell empty if there was none."
        )
    quantifier, *terms = read_statement(text)
    if terms not in ([a, c], [c, a]):
        raise InputError(f'"{text}" is not about the end terms. An answer links "{a}" and "{c}".')
    return quantifier + ("ac" if terms[0] == a else "ca")
