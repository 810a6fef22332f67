"""Pages in which every value is text, unless a template says otherwise."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("course_tools.marks"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


_TEMPLATES.filters["number"] = number
