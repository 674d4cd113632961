"""HTML from Jinja templates. Every value is escaped unless it is `Markup`, so users' text stays text."""

from pathlib import Path

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup


class _FileEnvironment(Environment):
    """A template is named by its path, and names the others from its own folder."""

    def join_path(self, template: str, parent: str) -> str:
        return str(Path(parent).parent / template)


_ENVIRONMENT = _FileEnvironment(
    loader=FunctionLoader(lambda path: Path(path).read_text(encoding="utf-8")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# `{{ rate | shown(".2%") }}` takes Python's format specifications, which Jinja's own filter does not.
_ENVIRONMENT.filters["shown"] = format


def render(template: Path, /, **values: object) -> Markup:
    """Fill in a template file. A name that it uses and is not given is an error."""
    return Markup(_ENVIRONMENT.get_template(str(template)).render(values))
