"""Searches of directed graphs."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(roots: Iterable[T], successors: Callable[[T], list[T]]) -> dict[T, list[T]]:
    """Each vertex that the roots lead to, themselves included, with its successors."""
    graph: dict[T, list[T]] = {}
    pending = list(roots)
    while pending:
        if (vertex := pending.pop()) not in graph:
            graph[vertex] = successors(vertex)
            pending += graph[vertex]
    return graph


def ancestors(graph: Mapping[T, Iterable[T]], marked: Callable[[T], bool]) -> set[T]:
    """The vertices that are marked or lead to one that is."""
    users = predecessors(graph)
    return set(reachable(filter(marked, graph), lambda vertex: users.get(vertex, [])))


def predecessors(graph: Mapping[T, Iterable[T]]) -> dict[T, list[T]]:
    """The graph with its edges turned round."""
    users: dict[T, list[T]] = {}
    for user, used in graph.items():
        for vertex in used:
            users.setdefault(vertex, []).append(user)
    return users


def components(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Tarjan's strongly connected components, each after all that it leads to."""
    order: dict[T, int] = {}
    low: dict[T, int] = {}
    unplaced: list[T] = []
    for root in roots:
        if root in order:
            continue
        order[root] = low[root] = len(order)
        path = [(root, iter(successors(root)), len(unplaced))]
        unplaced.append(root)
        while path:
            vertex, onward, depth = path[-1]
            for following in onward:
                if following not in order:
                    order[following] = low[following] = len(order)
                    path.append((following, iter(successors(following)), len(unplaced)))
                    unplaced.append(following)
                    break
                if following in low and order[following] < low[vertex]:
                    low[vertex] = order[following]
            else:
                path.pop()
                if low[vertex] == order[vertex]:
                    component = unplaced[depth:]
                    del unplaced[depth:]
                    for member in component:
                        del low[member]
                    yield component
                elif low[vertex] < low[path[-1][0]]:
                    low[path[-1][0]] = low[vertex]
