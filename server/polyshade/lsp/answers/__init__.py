"""The requests about one document. Each is a function under `@answers`, which also advertises it."""

from polyshade.lsp.answers import actions, assistance, colouring, editing, navigation, structure
from polyshade.lsp.answers.table import ANSWERS, Answer, Question

__all__ = ["ANSWERS", "Answer", "Question", "actions", "assistance", "colouring", "editing", "navigation", "structure"]
