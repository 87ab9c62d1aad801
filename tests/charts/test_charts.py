from xml.etree import ElementTree

import pytest

from rulewright.charts import Chart, Series, svg


def parts(picture, tag):
    return ElementTree.fromstring(picture).findall(f".//{{*}}{tag}")


def bars(picture):
    return [rect for rect in parts(picture, "rect") if len(rect)]


def test_bars_are_as_tall_as_their_values():
    short, tall = bars(svg(Chart(["a", "b", "c"], [Series("", [0.25, None, 0.75])])))
    assert float(tall.get("height")) == pytest.approx(3 * float(short.get("height")), rel=1e-3)
    assert [short[0].text, tall[0].text] == ["a: 25.0%", "c: 75.0%"]


def test_stacked_bars_stand_on_each_other():
    low, high = bars(svg(Chart(["a"], [Series("x", [0.4]), Series("y", [0.6])], "stacked")))
    assert float(high.get("y")) + float(high.get("height")) == pytest.approx(float(low.get("y")))


def test_a_line_breaks_at_a_gap():
    chart = Chart(list("1234"), [Series("", [-1, 2, None, 3])], "lines", percent=False)
    assert parts(svg(chart), "path")[0].get("d").count("M") == 2


def test_text_stays_text():
    odd = '<b x="1">&\x00\ud800\uffff'
    picture = svg(Chart([odd], [Series(odd, [1])], "bars", odd, odd, odd)).encode()
    assert not parts(picture, "b")
    assert parts(picture, "text")[0].text.startswith('<b x="1">&')


def test_an_inline_chart_takes_the_pages_colours_and_has_no_ids():
    picture = svg(Chart(["a"], [Series("", [1])]))
    assert 'fill="currentColor"' in picture
    assert " id=" not in picture
    assert "<style" not in picture


@pytest.mark.parametrize("form", ["bars", "stacked", "lines"])
@pytest.mark.parametrize(
    ("labels", "values"),
    [([], []), (["a"], [0]), (["long name " * 40] * 30, [0.5] * 30), (["1"] * 999, [1e-300] * 999)],
)
def test_awkward_data_stays_inside_the_picture(form, labels, values):
    picture = svg(Chart(labels, [Series("s", values)], form))
    height = float(ElementTree.fromstring(picture).get("height"))
    for text in parts(picture, "text"):
        assert 0 <= float(text.get("x")) <= 760
        assert 0 <= float(text.get("y")) <= height
