import pickle

import pytest

from rulewright.syntax.tree import Tree, walk


class Leaf(Tree):
    name: str


class Fork(Leaf):
    first: Tree | None
    rest: tuple[Tree, ...] = ()


def test_fields_are_given_by_place_or_by_name():
    assert repr(Fork("a", None)) == repr(Fork(first=None, name="a")) == "Fork('a', None, ())"


@pytest.mark.parametrize("given", [(), ("a",), ("a", None, (), 1)])
def test_the_wrong_number_of_fields_is_refused(given):
    with pytest.raises(TypeError):
        Fork(*given)


def test_a_walk_gives_parents_first():
    tree = Fork("a", Fork("b", None, (Leaf("c"),)), (Leaf("d"), Leaf("e")))
    assert [node.name for node in walk(pickle.loads(pickle.dumps(tree)))] == list("abcde")
