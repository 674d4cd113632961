"""Equations as MathML, which a browser draws by itself."""

import re
from functools import lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.| [+-] |.", re.DOTALL)
_DEPTH = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
_SIGN = re.compile(r"(&#x000(?:28|3D);</mo><mo)(?=>&#x0(?:2212|002B);)")
_BREAKS = ("=", " + ", " - ", r"\approx", r"\quad", r"\qquad")


def mathml(latex: str) -> Markup:
    """One equation, in pieces between which a line may break. Browsers never break inside a formula."""
    pieces, depth = [""], 0
    for token in _TOKEN.findall(latex):
        if token in _BREAKS and not depth:
            pieces.append("")
        depth += _DEPTH.get(token, 0)
        pieces[-1] += token
    return Markup('<p class="equation">{}</p>').format(
        Markup("<wbr>").join(map(_piece, filter(str.strip, pieces)))
    )


@lru_cache(maxsize=1024)
def _piece(latex: str) -> Markup:
    # The empty group makes a leading sign an operator between two terms, with the space that goes with that.
    element = convert("{}" + latex.replace(r"\log ", r"\log\,"))
    # Straight after a bracket or an equals sign, a plus or a minus belongs to its number.
    return Markup(
        _SIGN.sub(r'\1 form="prefix"', element).replace('display="inline"', 'displaystyle="true"', 1)
    )
