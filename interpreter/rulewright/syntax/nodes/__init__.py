"""The syntax tree. Each node's docstring shows its spelling; [brackets] mark optional parts.

Names are in NFC. Brackets that only group leave no node.
"""

from rulewright.syntax.nodes.declarations import *  # noqa: F403
from rulewright.syntax.nodes.expressions import *  # noqa: F403
from rulewright.syntax.nodes.statements import *  # noqa: F403
from rulewright.syntax.tree import Tree as Tree
from rulewright.syntax.tree import walk as walk
