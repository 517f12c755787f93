"""On a toy package: an edit changes the reached code if and only if it could change the result."""

import pytest

from recipes.machinery.reach import reached_code

TOY = {
    "__init__.py": "",
    "__init__.pyi": "from .lazy import late as late",
    "errors.py": """
class Refusal(ValueError): pass
def choose(value, what): raise Refusal("no such thing")
""",
    "recipe.py": '''
import warnings
from math import floor as rounded
from typing import TYPE_CHECKING

import toy
from toy import plugins, shapes
from toy.errors import Refusal, choose
from toy.numbers import double

if TYPE_CHECKING:
    from toy.numbers import Number

def make(size: "Number" = 3) -> float:
    """The result."""
    from .numbers import halve

    choose(size, "a size")
    if size < 0:
        raise Refusal(f"{size} is negative")
    assert size < 99, "too large"
    warnings.warn("this is slow")
    unused: float = double(size)  # hides the function below
    area = shapes.Square(unused).area()
    return rounded(halve(area)) + toy.late() + len(plugins.ALL)

def unused():
    return "never called"
''',
    "numbers.py": """
Number = float
FACTOR = 2
FACTOR *= 10
OFFSET = 7
STEPS = (4, 5)
LIMIT = 60
SPARE = 1000

def double(x, OFFSET=OFFSET):
    return FACTOR * x + OFFSET

def halve(x):
    steps = [STEPS for STEPS in STEPS]
    spare = [SPARE for SPARE in steps]
    return x / 2 if x < 1 else halve(x.query("size < @LIMIT") - sum(spare))
""",
    "shapes.py": """
from dataclasses import dataclass

class Shape:
    def area(self):
        return self.side**2

@dataclass
class Square(Shape):
    side: float
    tilt: float

class Circle(Shape):
    corners = 0
""",
    "plugins.py": """
ALL = {}
ALL["first"] = 11

def register(function):
    ALL[function.__name__] = function

@register
def second():
    return 22
""",
    "lazy.py": "def late(): return 33",
}


@pytest.fixture
def code_after(tmp_path):
    """The code that the toy recipe reaches after some edits, each (file, old text, new text)."""

    def reach(*edits):
        files = dict(TOY)
        for file, old, new in edits:
            assert old in files.get(file, "")
            files[file] = files.get(file, "").replace(old, new, 1)
        (tmp_path / "toy").mkdir(exist_ok=True)
        for file, text in files.items():
            (tmp_path / "toy" / file).write_text(text)
        return list(reached_code("toy.recipe.make", [tmp_path / "toy"], ["toy.errors"]).values())

    return reach


HARMLESS = {
    "an unused function": ("recipe.py", "never called", "still not called"),
    "an unused class": ("shapes.py", "corners = 0", "corners = 1"),
    "a constant hidden by a loop variable": ("numbers.py", "1000", "1001"),
    "a new import": ("numbers.py", "Number =", "import os\nNumber ="),
    "a docstring": ("recipe.py", "The result.", "The answer."),
    "a new docstring": ("shapes.py", "class Shape:", 'class Shape:\n    "Flat."'),
    "a comment": ("recipe.py", "# hides", "# shadows"),
    "layout": ("numbers.py", "FACTOR * x + OFFSET", "(\n(FACTOR*x)\n+ OFFSET)"),
    "an argument's annotation": ("recipe.py", '"Number"', "int"),
    "a result's annotation": ("recipe.py", " -> float", ""),
    "a variable's annotation": ("recipe.py", "unused: float", "unused"),
    "a field's annotation": ("shapes.py", "side: float", "side: int"),
    "a type alias": ("numbers.py", "Number = float", "Number = int"),
    "a module left out": ("errors.py", "def choose(value, what)", "def choose(*anything)"),
    "the wording of an error": ("recipe.py", "{size} is negative", "{unused()} is below 0"),
    "the wording of a refusal": ("recipe.py", "a size", "a length"),
    "the wording of an assertion": ("recipe.py", "too large", "too big"),
    "the wording of a warning": ("recipe.py", "this is slow", "be patient"),
}
TELLING = {
    "the recipe": ("recipe.py", "= 3", "= 4"),
    "an imported function": ("numbers.py", "x + OFFSET", "x - OFFSET"),
    "a function imported inside another": ("numbers.py", "x / 2", "x / 3"),
    "a function loaded lazily": ("lazy.py", "33", "34"),
    "a constant": ("numbers.py", "FACTOR = 2", "FACTOR = 3"),
    "a constant's type": ("numbers.py", "FACTOR = 2", "FACTOR = 2.0"),
    "a later change of a constant": ("numbers.py", "*= 10", "*= 11"),
    "a default named like its argument": ("numbers.py", "OFFSET = 7", "OFFSET = 8"),
    "an iterable named like its items": ("numbers.py", "(4, 5)", "(4, 6)"),
    "a constant in a query": ("numbers.py", "LIMIT = 60", "LIMIT = 61"),
    "an inherited method": ("shapes.py", "side**2", "side**3"),
    "the order of fields": ("shapes.py", "side: float\n    tilt", "tilt: float\n    side"),
    "a field that stops being one": ("shapes.py", "tilt: float", "tilt: ClassVar[float]"),
    "what a name is imported as": ("recipe.py", "floor as", "ceil as"),
    "when an error is raised": ("recipe.py", "size < 0", "size < 1"),
    "which error is raised": ("recipe.py", "raise Refusal", "raise KeyError"),
    "an entry put into a registry": ("plugins.py", "11", "12"),
    "a registered function": ("plugins.py", "22", "23"),
}


@pytest.mark.parametrize("edit", HARMLESS)
def test_an_edit_that_cannot_change_the_result_is_not_seen(code_after, edit):
    assert code_after(HARMLESS[edit]) == code_after()


@pytest.mark.parametrize("edit", TELLING)
def test_an_edit_that_can_change_the_result_is_seen(code_after, edit):
    assert code_after(TELLING[edit]) != code_after()


def test_a_definition_may_move_to_another_file(code_after):
    definition = "def double(x, OFFSET=OFFSET):\n    return FACTOR * x + OFFSET\n"
    moved = definition.replace("FACTOR", "numbers.FACTOR")
    assert code_after() == code_after(
        ("numbers.py", definition, ""),
        ("doubling.py", "", f"from . import numbers\nfrom .numbers import OFFSET\n{moved}"),
        ("recipe.py", "from toy.numbers import double", "import toy.doubling as other"),
        ("recipe.py", "double(size)", "other.double(size)"),
    )


def test_definitions_of_one_name_are_told_apart(code_after):
    twin = ("twin.py", "", "def late(): return 44")

    def with_difference(first, second):
        imports = ("recipe.py", "import toy\n", "from toy import lazy, twin\n")
        difference = ("recipe.py", "toy.late()", f"{first}.late() - {second}.late()")
        return code_after(twin, imports, difference)

    assert with_difference("lazy", "twin") != with_difference("twin", "lazy")


def test_a_module_used_as_a_value_counts_whole(code_after):
    by_name = ("recipe.py", "shapes.Square", 'getattr(shapes, "Square")')
    assert code_after(by_name) != code_after(by_name, HARMLESS["an unused class"])


def test_both_sides_of_an_optional_import_count(code_after):
    fallback = "try:\n    from fast import late\nexcept ImportError:\n    from toy.slow import late"
    optional = ("lazy.py", TOY["lazy.py"], fallback)
    one = code_after(optional, ("slow.py", "", "def late(): return 1"))
    assert one != code_after(optional, ("slow.py", "", "def late(): return 2"))


@pytest.mark.parametrize("imported", ["triple as double", "*"])
def test_a_name_that_cannot_be_followed_is_an_error(code_after, imported):
    with pytest.raises(LookupError, match="toy.numbers"):
        code_after(("recipe.py", "import double", f"import {imported}"))
