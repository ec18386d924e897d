"""Commands about sheets and house rules."""

from dataclasses import replace

import click

from tiltyard.cli.group import main
from tiltyard.cli.inputs import read_input
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import show, show_json
from tiltyard.cli.remedies import REMEDIES
from tiltyard.errors import worded
from tiltyard.text import plural


@main.command()
@click.argument("file")
@reading_options
@format_option()
def validate(file: str, reading: Reading, format: str) -> None:
    """Check the sheets in a file, and show each as it was understood."""
    from tiltyard.engine import Line

    checked = reading.check_text(read_input(file))
    lines = []
    for report in checked.reports:
        verdict = "can't enter" if report.errors else "ready"
        figures = "".join(
            f", {n:,} {name} left" for name, n in report.figures.items() if n is not None
        )
        lines.append(Line("story", f"{report.name}: {verdict}{figures}"))
        members = checked.understood_sheets(report)
        for fields in members:
            indent = "  "
            if len(members) > 1:
                lines.append(Line("story", f"  {fields.pop(0)[1]}"))
                indent = "    "
            lines += [Line("story", indent + text) for text in _compact(fields, report.name)]
        lines += [Line("note", f"note: {note}") for note in report.notes]
        lines += [
            Line("highlight", f"  error: {worded(error, REMEDIES)}") for error in report.errors
        ]
        lines += [Line("note", f"warning: {warning}") for warning in report.warnings]
    found = plural(len(checked.reports), f"{checked.rules.name.title()} sheet")
    slips = f"{plural(len(checked.errors), 'error')}, {plural(len(checked.warnings), 'warning')}"
    if format == "json":
        show_json(checked.to_json(REMEDIES))
    else:
        show([*lines, Line("subheading", f"{found}: {slips}")], format)
    if checked.errors:
        raise SystemExit(1)


def _compact(fields: list[tuple[str, str]], name: str) -> list[str]:
    """A sheet's numbers on one line, and each other field on its own."""
    numbers = [f"{label} {value}" for label, value in fields if value.lstrip("+-").isdigit()]
    words = [
        f"{label}: {value}"
        for label, value in fields
        if not value.lstrip("+-").isdigit() and (label, value) != ("Name", name)
    ]
    return [", ".join(numbers), *words] if numbers else words


@main.command()
@click.argument("file", required=False)
@click.option("--blank", is_flag=True, help="An empty sheet to fill in.")
@click.option("--stock", is_flag=True, help="The stock opponents.")
@reading_options
@format_option("text", "csv", "json")
def sheets(file: str | None, blank: bool, stock: bool, reading: Reading, format: str) -> None:
    """Write sheets out tidily: FILE's, or else the examples."""
    from tiltyard import rulesets
    from tiltyard.api.sheets import write_sheets

    if file:
        checked = reading.read(file)
    else:
        rules = rulesets.get(reading.rules or "kingdom")
        checked = replace(reading, rules=rules.name).check_text(rules.examples)
    form = checked.rules.form_for(checked.house)
    found = checked.rules.stock_sheets(checked.house) if stock else checked.sheets()
    if format == "json":
        texts = [form.blank()] if blank else list(map(form.write, found))
        show_json({"sheets": texts})
    elif blank:
        click.echo(
            ",".join(one.name for one in form.all_fields) if format == "csv" else form.blank()
        )
    else:
        click.echo(write_sheets(found, "csv" if format == "csv" else "forum"), nl=False)


@main.command("house-rules")
@reading_options
@format_option("text", "json")
def house_rules(reading: Reading, format: str) -> None:
    """Print every switch with its default and meaning.

    The text is a house-rules file: save it, keep the lines that you change, and pass it to
    --house-rules.
    """
    house = reading.house(reading.rules or "kingdom")
    if format == "json":
        show_json({"rules": house.rules, "switches": house.switches()})
    else:
        click.echo(house.to_toml())
