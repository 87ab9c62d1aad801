"""The settings file of a project, `rulewright.toml`."""

from pydantic import Field

from rulewright.models.base import Document


class SheetGroup(Document):
    """Character sheets, and the ruleset that they are checked against."""

    ruleset: str
    """A rule file, or a bundled ruleset's name."""
    paths: list[str]
    """Files and folders. `*` stands for any part of a name, and `**` for any folders."""
    kind: str | None = None
    """The kind of the characters that do not say theirs."""


class Settings(Document):
    """Every path is counted from the folder of the settings file."""

    root: str = "."
    """The folder under which `use` may read."""
    games: list[str] = Field(default_factory=list)
    """The rule files that are loaded to play. By default, those that no other file uses."""
    sheets: list[SheetGroup] = Field(default_factory=list)
    exclude: list[str] = Field(default_factory=list)
    """What a search of folders leaves out, written as in `.gitignore`."""
    select: list[str] | None = None
    """The codes of the only warnings to report. By default, all are."""
    ignore: list[str] = Field(default_factory=list)
    """The codes of warnings not to report."""
    least_coverage: float | None = Field(default=None, ge=0, le=100)
    """The percentage of the rules' parts that tests must reach."""


DOCUMENTS = {"settings": Settings}
