"""Pack conversations that begin alike into one tree, so that shared tokens are computed once."""

from collections.abc import Iterable
from dataclasses import dataclass, field

Labelled = list[tuple[int, float]]
"""A conversation's tokens, each with its weight in the loss (0 unless the model wrote it)."""


@dataclass
class Tree:
    """Tokens in the order first seen. A token attends to its ancestors and itself."""

    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)


def pack(conversations: Iterable[Labelled]) -> Tree:
    tree = Tree()
    children: dict[tuple[int, int], int] = {}
    for conversation in conversations:
        node = -1
        for position, (token, weight) in enumerate(conversation):
            if (node, token) not in children:
                children[node, token] = len(tree.tokens)
                tree.tokens.append(token)
                tree.parents.append(node)
                tree.positions.append(position)
                tree.weights.append(weight)
            node = children[node, token]
    return tree
