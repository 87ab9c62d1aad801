"""Workbooks, and what they make of what people type."""

from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

RULES = """
record Item:
  name: text
  sort: text
  price: number
constant gear: list of Item from "book.xlsx#Gear"
"""


def workbook(merged=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(saved := BytesIO())
    return saved.getvalue()


def edited(data, old, new):
    with ZipFile(BytesIO(data)) as before, ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as after:
        for name in before.namelist():
            part = before.read(name)
            after.writestr(name, part.replace(old, new) if "worksheets" in name else part)
    return saved.getvalue()


GEAR = [["Gear"], [], ["Name", "Sort", "Price"], ["Axe", "Weapon", 1.125], ["Bow", None, "=1+1"]]
BOOK = workbook(
    ["A1:C1", "B4:B5"],
    Gear=GEAR,
    Omens=[["d6", "Omen"], ["1-5", "Rain"], [6, "Sun"]],
    Beasts=[["Name", "Might"], ["Ogre", 6.0]],
)
WORKED_OUT = edited(BOOK, b"<v />", b"<v>2</v>")


def test_each_sheet_gives_its_content(folder):
    rules = (
        RULES + 'kind K:\n  stat might = 0\nuse "book.xlsx#Beasts"\ntable omen from "book.xlsx"\n'
    )
    assert folder.problems(rules, {"book.xlsx": WORKED_OUT}) == []
    test = 'gear == [Item("Axe", "Weapon", 9/8), Item("Bow", "Weapon", 2)] and Ogre.might == 6'
    assert folder.load(rules, {}).roll(f'{test} and omen(6) == "Sun"').value is True


def test_a_formula_with_no_result_is_reported_at_its_address(folder):
    [problem] = folder.diagnostics(RULES, {"book.xlsx": BOOK})
    assert (problem.line, problem.span.text, problem.code) == (5, "=1+1", "content-value")
    assert "Gear!A5: Bow | B5: Weapon | C5: =1+1" in str(problem)


def test_a_range_that_became_a_date_is_refused(folder):
    book = workbook(Omens=[["d6", "Omen"], [datetime(2024, 1, 5), "Rain"], [6, "#REF!"]])
    found = folder.diagnostics('table omen from "book.xlsx"\n', {"book.xlsx": book})
    assert [(p.line, p.message[:22]) for p in found] == [
        *((2, "this cell holds a date"), (3, "this cell holds an err")),
    ]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 7_000_000, "limit"),
        (b'ref="A1:C1"', b'ref="A1:XFD1048576"', "limit"),
        (b"<worksheet ", b'<!DOCTYPE w [<!ENTITY a "aaaa">]><worksheet ', "file"),
        (b"</sheetData>", b"", "file"),
    ],
    ids=["packed", "merged", "entities", "damaged"],
)
def test_a_workbook_that_would_take_too_much_is_refused(folder, old, new, code):
    [problem] = folder.problems(RULES, {"book.xlsx": edited(BOOK, old, new)})
    assert (problem[0], problem[2]) == ("book.xlsx", code)
