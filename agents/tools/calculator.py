"""Exact arithmetic on text that a pupil or a model wrote. Nothing is ever executed.

An expression has no loops, and its length and every number on the way are limited, so the
time that it takes is limited too.
"""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

MAX_CHARACTERS = 200
MAX_DIGITS = 300
SHOWN_DIGITS = 12

# A float is a result that is no longer exact, such as a square root.
Number = Fraction | float

_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3}(?!\d))?"
_TOKEN = re.compile(rf"{_NUMBER}|[a-z]+(?:10)?|\*\*|\S", re.ASCII)
_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "⁄": "/", "^": "**", "π": " pi ", "[": "(", "]": ")"}
)
_REWRITES = (
    (r"(?<=\d),(?=\d{3}(?!\d))", ""),
    (r"(?<=[\d)])\s*x\s*(?=[\d(])", "*"),
    (r"(?<![\d./])(\d+) +(\d+/\d+)", r"(\1+\2)"),
    (rf"({_NUMBER})\s*%(?!\s*\d)", r"(\1/100)"),
    (rf"({_NUMBER})\s*°", r"(\1*pi/180)"),
    (r"(\d+)!", r"factorial(\1)"),
    (rf"√\s*({_NUMBER})", r"sqrt(\1)"),
    (r"√", "sqrt"),
)
_CONSTANTS = {"pi": math.pi, "e": math.e}
_TRIGONOMETRY = re.compile(r"sin|cos|tan")


class CalculatorError(ValueError):
    """Why there is no result, in words that let a model mend its expression."""


class Undefined(CalculatorError):
    """The expression is well formed but has no value, as 1/0 has none."""


class TooLarge(CalculatorError):
    """A number on the way has more than MAX_DIGITS digits."""


def calculate(expression: str) -> Number:
    """Knows + - * / ^ %, brackets, mixed numbers, n!, roots, logarithms and trigonometry."""
    if len(expression) > MAX_CHARACTERS:
        raise CalculatorError(f"An expression may have {MAX_CHARACTERS} characters at most.")
    try:
        return _value(ast.parse(_as_python(expression), mode="eval").body)
    except CalculatorError:
        raise
    except (SyntaxError, TypeError):
        raise CalculatorError("That is not arithmetic. Write it like (3 + 4) * 5.") from None
    except OverflowError:
        raise TooLarge("The result is too large.") from None
    except (ZeroDivisionError, ValueError):
        raise Undefined("That has no value.") from None


def in_figures(value: Number) -> str:
    """Whole numbers in full, others rounded to SHOWN_DIGITS significant digits."""
    if isinstance(value, Fraction) and value.denominator == 1:
        return str(value.numerator)
    numerator, denominator = value.as_integer_ratio()
    rounded = Context(prec=SHOWN_DIGITS).divide(Decimal(numerator), Decimal(denominator))
    return f"{rounded.normalize():{'f' if -7 < rounded.adjusted() < SHOWN_DIGITS else 'e'}}"


def _as_python(expression: str) -> str:
    # Raised digits must become a power before NFKC makes plain digits of them.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^(\g<0>)", expression)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if _TRIGONOMETRY.search(text) and "pi" not in text:
        raise CalculatorError("Give an angle in degrees or with pi, as in sin(30°) or sin(pi/6).")
    words: list[str] = []
    after_value = False
    for token in _TOKEN.findall(text):
        if after_value and (token == "(" or token in _CONSTANTS or token in _FUNCTIONS):
            words.append("*")
        is_number = re.fullmatch(_NUMBER, token, re.ASCII) is not None
        if after_value and is_number:
            raise SyntaxError
        if not (is_number or token in _CONSTANTS or token in _FUNCTIONS or token in "**+-/%(),"):
            raise SyntaxError
        # Quoted, a number keeps the exact value that a float would lose.
        words.append(repr(token) if is_number else token)
        after_value = is_number or token == ")" or token in _CONSTANTS
    return " ".join(words)


def _value(node: ast.expr) -> Number:
    match node:
        case ast.Constant(value=str(digits)):
            result: Number = Fraction(digits)
        case ast.Name(id=name) if name in _CONSTANTS:
            result = _CONSTANTS[name]
        case ast.UnaryOp(op=sign, operand=operand):
            result = -_value(operand) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            result = _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            result = _FUNCTIONS[name](*map(_value, arguments))
        case _:
            raise SyntaxError
    if not math.isfinite(result) or _digits(result) > MAX_DIGITS:
        raise OverflowError
    return result


def _digits(value: Number) -> float:
    if isinstance(value, float):
        return 0
    return math.log10(max(abs(value.numerator), value.denominator))


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Fraction) and isinstance(base, Fraction):
        if exponent.denominator == 1 and _digits(base) * abs(exponent) <= MAX_DIGITS:
            return base**exponent.numerator
        if base < 0 and exponent.denominator % 2:
            return (-1 if exponent.numerator % 2 else 1) * math.pow(-base, exponent)
    result = math.pow(base, exponent)
    if base and not result:
        raise OverflowError
    return result


def _square_root(value: Number) -> Number:
    numerator, denominator = value.as_integer_ratio()
    root = Fraction(math.isqrt(numerator), math.isqrt(denominator))
    return root if root * root == value else math.sqrt(value)


def _factorial(value: Number) -> Number:
    if value > MAX_DIGITS:
        raise OverflowError
    if value != int(value):
        raise ValueError
    return Fraction(math.factorial(int(value)))


def _rounded(value: Number, places: Number = Fraction(0)) -> Number:
    """Halves go away from zero, as at school; Python's own go to the even digit."""
    scale = Fraction(_power(Fraction(10), places))
    return math.floor(abs(Fraction(value)) * scale + Fraction(1, 2)) / (
        -scale if value < 0 else scale
    )


def _sine(angle: Number) -> float:
    # Rounded, so that sin(180°) is 0 and tan(90°) has no value.
    return round(math.sin(angle), 14)


def _cosine(angle: Number) -> float:
    return _sine(angle + math.pi / 2)


_OPERATORS: dict[type[ast.operator], Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "sqrt": _square_root,
    "cbrt": math.cbrt,
    "abs": abs,
    "round": _rounded,
    "factorial": _factorial,
    "ln": math.log,
    "log": lambda value, base=10: math.log(value, base),
    "log10": math.log10,
    "exp": math.exp,
    "sin": _sine,
    "cos": _cosine,
    "tan": lambda angle: _sine(angle) / _cosine(angle),
}
