"""Self-contained HTML pages. Everything put into them is escaped, and they allow no script."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.marking.prose import markdown

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def duration(seconds: float) -> str:
    size, unit = next(
        (s, u)
        for s, u in [(86400, "day"), (3600, "hour"), (60, "minute"), (1e-9, "")]
        if seconds >= s
    )
    count = int(seconds // size)
    return f"{count} {unit}{'s' * (count != 1)}" if unit else "under a minute"


TEMPLATES.filters |= {"duration": duration, "markdown": markdown}
TEMPLATES.filters["points"] = lambda value: f"{round(value, 2):g}"


def render(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode(errors="replace")
